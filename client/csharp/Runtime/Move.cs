using System;
using System.Collections.Generic;
using System.Linq;

namespace Camrail
{
    public struct RailMarker
    {
        public string Name;
        public double TimeS, DistanceM;
    }

    /// <summary>A baked rail or cutscene, with no daemon. Any thread may use it. Sampling makes no garbage.</summary>
    public sealed class Move : IDisposable
    {
        readonly MoveHandle handle;
        readonly Dictionary<IntPtr, string> markerNames = new Dictionary<IntPtr, string>();
        [ThreadStatic] static RawMarker[] crossed;

        public string Name { get; }
        public double DurationS { get; }
        /// <summary>0 for a sequence.</summary>
        public double LengthM { get; }
        /// <summary>In order of time.</summary>
        public IReadOnlyList<RailMarker> Markers { get; }

        Move(MoveHandle handle)
        {
            this.handle = handle;
            Name = Native.Text(Native.camrail_move_name(handle));
            DurationS = Native.camrail_move_duration_s(handle);
            LengthM = Native.camrail_move_length_m(handle);
            var all = new RawMarker[(int)Native.camrail_move_markers(handle, null, UIntPtr.Zero)];
            Native.camrail_move_markers(handle, all, (UIntPtr)all.Length);
            foreach (var raw in all) markerNames[raw.Name] = Native.Text(raw.Name);
            Markers = all.Select(Named).ToArray();
        }

        /// <summary>From the bytes of a rail file or a bundle.</summary>
        /// <exception cref="RefusedException">It is not valid, or may take more memory than the limit.</exception>
        public static Move Load(byte[] file, long limitBytes = 1 << 30)
        {
            var error = new byte[Native.ErrorBytes];
            var handle = Native.camrail_move_load_within(file, (UIntPtr)file.Length, (UIntPtr)limitBytes, error);
            if (handle.IsInvalid) throw Native.Refusal(error);
            return new Move(handle);
        }

        public RailFrame Sample(double timeS, RailSpace space = RailSpace.Own) => Sample(PlayheadKind.TimeS, timeS, space);

        public RailFrame Sample(PlayheadKind kind, double value, RailSpace space = RailSpace.Own)
        {
            RailFrame frame;
            Native.Check(Native.camrail_move_sample_many(handle, kind, ref value, (UIntPtr)1, space, out frame));
            return frame;
        }

        /// <summary>Fills a frame for each value.</summary>
        public void Sample(PlayheadKind kind, double[] values, RailFrame[] frames, RailSpace space = RailSpace.Own)
        {
            if (frames.Length < values.Length) throw new ArgumentException("there are fewer frames than values");
            if (values.Length == 0) return;
            Native.Check(Native.camrail_move_sample_many(
                handle, kind, ref values[0], (UIntPtr)values.Length, space, out frames[0]));
        }

        /// <summary>The distance of the nearest point. With the answer before as a hint, it follows the rail.</summary>
        public double Nearest(Double3 position, RailSpace space = RailSpace.Own, double? hintM = null)
        {
            double hint = hintM ?? 0, distanceM;
            Native.Check(hintM == null
                ? Native.camrail_move_nearest(handle, ref position, space, IntPtr.Zero, out distanceM)
                : Native.camrail_move_nearest(handle, ref position, space, ref hint, out distanceM));
            return distanceM;
        }

        /// <summary>
        /// Fills <c>markers</c> with those met after <c>fromS</c> and up to <c>toS</c>, either way and round any
        /// laps, as far as they fit. Returns how many.
        /// </summary>
        public int MarkersCrossed(double fromS, double toS, RailMarker[] markers)
        {
            if (crossed == null || crossed.Length <= markers.Length) crossed = new RawMarker[markers.Length + 1];
            int count = (int)Native.camrail_move_markers_crossed(
                handle, fromS, toS, out crossed[0], (UIntPtr)markers.Length);
            for (int i = 0; i < count; i++) markers[i] = Named(crossed[i]);
            return count;
        }

        public void Dispose() => handle.Dispose();

        RailMarker Named(RawMarker raw) =>
            new RailMarker { Name = markerNames[raw.Name], TimeS = raw.TimeS, DistanceM = raw.DistanceM };
    }

    /// <summary>
    /// A rate is such as "24", "29.97" or "30000/1001". <c>start</c> is the label of time 0, and is drop-frame
    /// with ";" before its frames.
    /// </summary>
    public static class RailTimecode
    {
        public static string At(double timeS, string rate, string start = null)
        {
            byte[] label = new byte[16], error = new byte[Native.ErrorBytes];
            if (Native.camrail_timecode_label(Native.Utf8(rate), Native.Utf8(start), timeS, label, error) == 0)
                throw Native.Refusal(error);
            return Native.Text(label, 0);
        }

        public static double TimeOf(string label, string rate, string start = null)
        {
            var error = new byte[Native.ErrorBytes];
            double timeS;
            if (Native.camrail_timecode_time(
                    Native.Utf8(rate), Native.Utf8(start), Native.Utf8(label), out timeS, error) == 0)
                throw Native.Refusal(error);
            return timeS;
        }
    }
}
