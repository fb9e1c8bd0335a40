using System.Numerics;
using System.Runtime.InteropServices;

namespace Camrail
{
    /// <summary>Axes, hand and unit. Godot has glTF's.</summary>
    public enum RailSpace { Own, Blender, Gltf, Unity, Unreal }

    /// <summary>What a playhead counts. A sequence takes only a time or a fraction.</summary>
    public enum PlayheadKind { DistanceM = 1, Fraction, TimeS, Parameter }

    /// <summary>Local frames are equal to the daemon's to the bit; the others are the best there is.</summary>
    public enum FrameOrigin { Local, Daemon, Stale }

    [StructLayout(LayoutKind.Sequential)]
    public struct Double3
    {
        public double X, Y, Z;

        public static explicit operator Vector3(Double3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Double4
    {
        public double X, Y, Z, W;

        public static explicit operator Quaternion(Double4 q) =>
            new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
    }

    /// <summary>The camera at one instant, exactly. It is camrail_frame, which camrail.h describes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct RailFrame
    {
        public Double3 Position;
        public Double4 Orientation;
        public Double3 Tangent, Up, Right;
        public double TimeS, DistanceM, Fraction, Parameter;
        public double BankDeg, RollDeg, CurvaturePerM, SpeedMps, DerivativeLengthM;
        public double PanDeg, TiltDeg, CameraRollDeg;
        public double FocalLengthMm, FocusDistanceM, FStop, SensorWidthMm, SensorHeightMm;
        public double HorizontalFovDeg, VerticalFovDeg;
        public double ShotTimeS, ShotWeight;
        public long FrameNumber, Tick, ServerTimeNs;
        public ulong Cut, Revision;
        /// <summary>From 0, or -1 on a rail.</summary>
        public int Shot;
        public RailSpace Space;
        public FrameOrigin Origin;
        public uint Restarts;
        internal long TimecodeStart, TimecodeEnd;
        internal Double4 Reserved1, Reserved2;
        internal long Reserved3, Reserved4;

        /// <summary>From a follower only. Reading it makes a string.</summary>
        public string Timecode => Native.Text(TimecodeStart, TimecodeEnd);

        /// <summary>
        /// The camera <c>weight</c> (0 to 1) of the way from one frame to another in the same space. To ease
        /// in from a game's own camera, fill in its position, its orientation and any of its lens.
        /// </summary>
        public static RailFrame Blend(RailFrame from, RailFrame to, double weight)
        {
            RailFrame mixed;
            Native.Check(Native.camrail_frame_blend(ref from, ref to, weight, out mixed));
            return mixed;
        }
    }
}
