using System;
using System.Numerics;

namespace Camrail
{
    /// <summary>What an engine's camera needs of a <see cref="RailFrame"/>, in single precision.</summary>
    public struct CameraFrame
    {
        public Vector3 Position;
        public Quaternion Orientation;
        public float FocalLengthMm, FocusDistanceM, FStop, SensorWidthMm, SensorHeightMm;
        /// <summary>The playhead.</summary>
        public double TimeS;
        /// <summary>Rises at every jump and restart. Drop motion blur and the like when it does.</summary>
        public long Cut;
        /// <summary>The server time that this frame is for.</summary>
        public double ServerS;
        /// <summary>The time between two ticks, or 0 if the frame is stale or is being held.</summary>
        public double SpanS;

        public float HorizontalFovDeg => FovDeg(SensorWidthMm);
        public float VerticalFovDeg => FovDeg(SensorHeightMm);

        public CameraFrame(RailFrame frame)
        {
            Position = (Vector3)frame.Position;
            Orientation = (Quaternion)frame.Orientation;
            FocalLengthMm = (float)frame.FocalLengthMm;
            FocusDistanceM = (float)frame.FocusDistanceM;
            FStop = (float)frame.FStop;
            SensorWidthMm = (float)frame.SensorWidthMm;
            SensorHeightMm = (float)frame.SensorHeightMm;
            TimeS = frame.TimeS;
            Cut = (long)frame.Cut;
            ServerS = frame.ServerTimeNs / 1e9;
            SpanS = 0;
        }

        float FovDeg(double sensorMm) => (float)(Math.Atan(sensorMm / (2 * FocalLengthMm)) * 360 / Math.PI);
    }
}
