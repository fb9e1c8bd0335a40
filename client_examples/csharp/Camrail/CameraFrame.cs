using System;
using System.Numerics;
using System.Xml;

namespace Camrail
{
    /// <summary>The camera at one instant, in the axes and unit of the follower's space.</summary>
    public struct CameraFrame
    {
        public Vector3 Position;
        public Quaternion Orientation;
        public float FocalLengthMm, FocusDistanceM, FStop, SensorWidthMm, SensorHeightMm;
        /// <summary>The playhead.</summary>
        public double TimeS;
        /// <summary>Rises at every jump and reconnection. Drop motion blur and the like when it does.</summary>
        public long Cut;
        /// <summary>The server time that this frame is for.</summary>
        public double ServerS;
        /// <summary>The time between the two frames that were mixed, or 0 if one is being held.</summary>
        public double SpanS;

        public float HorizontalFovDeg => FovDeg(SensorWidthMm);
        public float VerticalFovDeg => FovDeg(SensorHeightMm);

        internal static CameraFrame Read(XmlNode frame)
        {
            XmlNode p = frame["position"], q = frame["orientation"];
            return new CameraFrame
            {
                Position = new Vector3(p.Float(0), p.Float(1), p.Float(2)),
                Orientation = new Quaternion(q.Float(0), q.Float(1), q.Float(2), q.Float(3)),
                FocalLengthMm = (float)frame["focal_length_mm"].Number(),
                FocusDistanceM = (float)frame["focus_distance_m"].Number(),
                FStop = (float)frame["f_stop"].Number(),
                SensorWidthMm = (float)frame["sensor_width_mm"].Number(),
                SensorHeightMm = (float)frame["sensor_height_mm"].Number(),
                TimeS = frame["time_s"].Number(),
                Cut = (long)frame["cut"].Number(),
                ServerS = frame["server_time_ns"].Seconds(),
            };
        }

        /// <summary>On the way to a later frame of the same cut. Equal cameras give exactly that camera.</summary>
        internal CameraFrame Toward(CameraFrame next, double serverS, double durationS)
        {
            var mixed = this;
            mixed.SpanS = next.ServerS - ServerS;
            double share = (serverS - ServerS) / mixed.SpanS;
            float part = (float)share;
            mixed.Position += (next.Position - Position) * part;
            if (next.Orientation != Orientation)
                mixed.Orientation = Quaternion.Normalize(Quaternion.Slerp(Orientation, next.Orientation, part));
            mixed.FocalLengthMm += (next.FocalLengthMm - FocalLengthMm) * part;
            mixed.FocusDistanceM += (next.FocusDistanceM - FocusDistanceM) * part;
            mixed.FStop += (next.FStop - FStop) * part;
            mixed.SensorWidthMm += (next.SensorWidthMm - SensorWidthMm) * part;
            mixed.SensorHeightMm += (next.SensorHeightMm - SensorHeightMm) * part;
            // A closed rail's seam is no cut, but its time starts again there.
            if (Math.Abs(next.TimeS - TimeS) <= durationS / 2) mixed.TimeS += (next.TimeS - TimeS) * share;
            return mixed;
        }

        float FovDeg(double sensorMm) => (float)(Math.Atan(sensorMm / (2 * FocalLengthMm)) * 360 / Math.PI);
    }
}
