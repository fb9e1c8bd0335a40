using System;
using System.Linq;

namespace Camrail
{
    /// <summary>The daemon's frames around now, and the camera between them. Immutable, and never empty.</summary>
    sealed class Timeline
    {
        /// <summary>Of the past, for a render thread that was held up after it read the time.</summary>
        const double KeptS = 0.25;

        public readonly ServerClock Clock;
        readonly CameraFrame[] frames;
        readonly double durationS;

        /// <summary>Ends with <c>frame</c>, which replaces all that <c>earlier</c> has from its time on.</summary>
        public Timeline(Timeline earlier, CameraFrame frame, ServerClock clock, double durationS)
        {
            Clock = clock;
            this.durationS = durationS;
            var older = earlier?.frames ?? Array.Empty<CameraFrame>();
            double fromS = clock.ServerS(ServerClock.LocalS) - KeptS;
            int first = Math.Max(Array.FindLastIndex(older, old => old.ServerS <= fromS), 0);
            frames = older.Skip(first).Where(old => old.ServerS < frame.ServerS).Append(frame).ToArray();
        }

        public CameraFrame Last => frames[frames.Length - 1];

        /// <summary>Holds the earlier frame up to a cut, and the nearest beyond either end. Allocates nothing.</summary>
        public CameraFrame At(double serverS)
        {
            int later = 0;
            while (later < frames.Length && frames[later].ServerS <= serverS) later++;
            var frame = frames[Math.Max(later - 1, 0)];
            frame.SpanS = 0;
            if (later > 0 && later < frames.Length && frames[later].Cut == frame.Cut)
                frame = frame.Toward(frames[later], serverS, durationS);
            frame.ServerS = serverS;
            return frame;
        }

        /// <summary>
        /// Frames are made ahead of time, so they know nothing of a change with too short a lead. This drops
        /// those from <c>changeS</c> on, to go from there to <c>next</c>, the first frame that does know.
        /// </summary>
        public Timeline Revised(double changeS, CameraFrame next)
        {
            var start = At(changeS);
            if (start.Cut != next.Cut) start = next;
            start.ServerS = changeS;
            return new Timeline(this, start, Clock, durationS);
        }
    }
}
