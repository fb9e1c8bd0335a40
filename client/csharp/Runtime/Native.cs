using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace Camrail
{
    /// <summary>A refusal, by the daemon or by the library.</summary>
    public sealed class RefusedException : Exception
    {
        /// <summary>A stable word, such as "PLAYBACK_NOT_FOUND".</summary>
        public readonly string Reason;
        /// <summary>The path at fault, such as "points[3].position.y", or empty.</summary>
        public readonly string Field;

        internal RefusedException(string reason, string field, string message) : base(message)
        {
            Reason = reason;
            Field = field;
        }
    }

    sealed class MoveHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public MoveHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.camrail_move_free(handle);
            return true;
        }
    }

    sealed class FollowerHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public FollowerHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.camrail_follower_free(handle);
            return true;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    struct RawMarker
    {
        public double TimeS, DistanceM;
        public IntPtr Name;
    }

    [StructLayout(LayoutKind.Sequential)]
    struct RawOptions
    {
        public double OffsetS, OffsetM, SilenceTimeoutS, FallbackAheadS;
        public ulong LimitBytes;
        public RailSpace Space;
        public int ReservedWord;
        public IntPtr Name, Token, Rate;
        public Double4 Reserved1, Reserved2;
    }

    /// <summary>libcamrail. camrail.h says what each function does.</summary>
    static class Native
    {
        // Windows ignores letter case, so this assembly is Camrail.Runtime.dll and not Camrail.dll.
        const string Library = "camrail";
        public const int ErrorBytes = 1024;

        public delegate IntPtr Conversion(byte[] bytes, UIntPtr size, out UIntPtr outSize, byte[] error);

        public static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        public static string Text(byte[] bytes, int start) =>
            Encoding.UTF8.GetString(bytes, start, Array.IndexOf(bytes, (byte)0, start) - start);

        public static string Text(long start, long end) =>
            Text(BitConverter.GetBytes(start).Concat(BitConverter.GetBytes(end)).ToArray(), 0);

        public static RefusedException Refusal(byte[] error, int start = 0) =>
            new RefusedException(Text(error, start), Text(error, start + 32), Text(error, start + 192));

        public static void Check(int result)
        {
            if (result != 0) throw new ArgumentException(Text(camrail_result_text(result)));
        }

        /// <summary>Copies and frees what a function handed over.</summary>
        public static byte[] Take(IntPtr bytes, UIntPtr size)
        {
            var copy = new byte[(int)size];
            Marshal.Copy(bytes, copy, 0, copy.Length);
            camrail_free(bytes);
            return copy;
        }

        public static byte[] Convert(Conversion conversion, byte[] input)
        {
            var error = new byte[ErrorBytes];
            UIntPtr size;
            IntPtr output = conversion(input, (UIntPtr)input.Length, out size, error);
            if (output == IntPtr.Zero) throw Refusal(error);
            return Take(output, size);
        }

        [DllImport(Library)]
        public static extern IntPtr camrail_result_text(int result);
        [DllImport(Library)]
        public static extern void camrail_free(IntPtr bytes);
        [DllImport(Library)]
        public static extern long camrail_now_ns();
        [DllImport(Library)]
        public static extern int camrail_frame_blend(ref RailFrame from, ref RailFrame to, double weight, out RailFrame mixed);
        [DllImport(Library)]
        public static extern MoveHandle camrail_move_load_within(byte[] bytes, UIntPtr size, UIntPtr limit,
            byte[] error);
        [DllImport(Library)]
        public static extern void camrail_move_free(IntPtr move);
        [DllImport(Library)]
        public static extern IntPtr camrail_move_name(MoveHandle move);
        [DllImport(Library)]
        public static extern double camrail_move_duration_s(MoveHandle move);
        [DllImport(Library)]
        public static extern double camrail_move_length_m(MoveHandle move);
        [DllImport(Library)]
        public static extern int camrail_move_sample_many(MoveHandle move, PlayheadKind kind, ref double values,
            UIntPtr count, RailSpace space, out RailFrame frames);
        [DllImport(Library)]
        public static extern int camrail_move_nearest(MoveHandle move, ref Double3 position, RailSpace space,
            IntPtr noHint, out double distanceM);
        [DllImport(Library)]
        public static extern int camrail_move_nearest(MoveHandle move, ref Double3 position, RailSpace space,
            ref double hintM, out double distanceM);
        [DllImport(Library)]
        public static extern UIntPtr camrail_move_markers(MoveHandle move, [Out] RawMarker[] markers,
            UIntPtr capacity);
        [DllImport(Library)]
        public static extern UIntPtr camrail_move_markers_crossed(MoveHandle move, double fromS, double toS,
            out RawMarker markers, UIntPtr capacity);
        [DllImport(Library)]
        public static extern int camrail_timecode_label(byte[] rate, byte[] start, double timeS, byte[] label,
            byte[] error);
        [DllImport(Library)]
        public static extern int camrail_timecode_time(byte[] rate, byte[] start, byte[] label, out double timeS,
            byte[] error);
        [DllImport(Library)]
        public static extern FollowerHandle camrail_follower_connect(byte[] address, byte[] playback,
            ref RawOptions options, byte[] error);
        [DllImport(Library)]
        public static extern FollowerHandle camrail_follower_new(byte[] playback, ref RawOptions options,
            byte[] error);
        [DllImport(Library)]
        public static extern void camrail_follower_free(IntPtr follower);
        [DllImport(Library)]
        public static extern int camrail_follower_frame_at(FollowerHandle follower, long localNs, ref RailFrame frame);
        [DllImport(Library)]
        public static extern int camrail_follower_frame_at_server_time(FollowerHandle follower, long serverNs,
            ref RailFrame frame);
        [DllImport(Library)]
        public static extern int camrail_follower_frame_at_tick(FollowerHandle follower, long tick, ref RailFrame frame);
        [DllImport(Library)]
        public static extern int camrail_follower_get_status(FollowerHandle follower, long localNs, byte[] status);
        [DllImport(Library)]
        public static extern IntPtr camrail_follower_state(FollowerHandle follower, out UIntPtr size);
        [DllImport(Library)]
        public static extern void camrail_follower_opened(FollowerHandle follower, int framing, long nowNs);
        [DllImport(Library)]
        public static extern long camrail_follower_poll(FollowerHandle follower, long nowNs, out IntPtr bytes,
            out UIntPtr size);
        [DllImport(Library)]
        public static extern void camrail_follower_receive(FollowerHandle follower, byte[] bytes, UIntPtr size,
            long nowNs);
        [DllImport(Library)]
        public static extern long camrail_follower_closed(FollowerHandle follower, byte[] cause);
        [DllImport(Library)]
        public static extern int camrail_follower_has_work(FollowerHandle follower);
        [DllImport(Library)]
        public static extern void camrail_follower_work(FollowerHandle follower);
        [DllImport(Library)]
        public static extern IntPtr camrail_request_from_json(byte[] json, UIntPtr size, out UIntPtr outSize,
            byte[] error);
        [DllImport(Library)]
        public static extern IntPtr camrail_answer_to_plain_json(byte[] bytes, UIntPtr size, out UIntPtr outSize,
            byte[] error);
        [DllImport(Library)]
        public static extern IntPtr camrail_file_to_plain_json(byte[] bytes, UIntPtr size, out UIntPtr outSize,
            byte[] error);
    }
}
