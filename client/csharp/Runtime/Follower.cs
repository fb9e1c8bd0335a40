using System;
using System.Globalization;
using System.IO;
using System.Runtime.InteropServices;
using System.Security.Cryptography.X509Certificates;

namespace Camrail
{
    /// <summary>camrail.h describes each.</summary>
    public sealed class FollowerOptions
    {
        public RailSpace Space;
        public double OffsetS, OffsetM, SilenceTimeoutS = 2, FallbackAheadS = 0.1;
        public string Name = "C# follower", Token, Rate;
        /// <summary>For tls://: the daemon's certificate, or its authority's. Default: the system's.</summary>
        public X509Certificate2 Trusted;
    }

    public enum LinkState { Connecting, Connected, Reconnecting, NoPlayback }

    public struct FollowerStatus
    {
        public LinkState Link;
        /// <summary>Whether a revision is being fetched or baked.</summary>
        public bool Loading;
        public uint Restarts;
        /// <summary>Both are -1 until the clock is known.</summary>
        public long RoundTripNs, ClockUncertaintyNs;
    }

    /// <summary>
    /// Follows one playback in the background, through any outage, until it is disposed. Any thread may use it.
    /// No member waits for the network, and frames, <see cref="Status"/> and <see cref="Problem"/> make no garbage.
    /// </summary>
    public sealed class Follower : IDisposable
    {
        // Of camrail_follower_status.
        const int StatusBytes = 1640, RateAt = 28, ErrorAt = 40, FallbackCauseAt = 1064;

        readonly FollowerHandle handle;
        readonly IDisposable owner;
        /// <summary>Also the lock of the fields below.</summary>
        readonly byte[] status = new byte[StatusBytes];
        readonly byte[] problemBytes = new byte[Native.ErrorBytes];
        Exception problem;
        CameraFrame held;
        bool holding, disposed;
        uint restarts;
        long firstCut;
        double tickS;

        /// <param name="server">
        /// "tcp://HOST:PORT" or "tls://"; or the HTTP door, "ws://HOST:PORT" or "wss://". Of several, with commas
        /// between, it moves to the next whenever it loses one.
        /// </param>
        /// <param name="playback">A playback, or a rail or a sequence for its own playback.</param>
        /// <param name="options">Null for the defaults.</param>
        public Follower(string server, string playback, FollowerOptions options = null)
            : this(options ?? new FollowerOptions(), server, playback)
        {
            if (handle.IsInvalid) throw new ArgumentException(problem.Message);
        }

        Follower(FollowerOptions options, string server, string playback)
        {
            Uri[] servers = Channel.ParseList(server);
            var error = new byte[Native.ErrorBytes];
            var raw = new RawOptions
            {
                OffsetS = options.OffsetS,
                OffsetM = options.OffsetM,
                SilenceTimeoutS = options.SilenceTimeoutS,
                FallbackAheadS = options.FallbackAheadS,
                Space = options.Space,
                Name = Marshal.StringToCoTaskMemUTF8(options.Name),
                Token = Marshal.StringToCoTaskMemUTF8(options.Token),
                Rate = Marshal.StringToCoTaskMemUTF8(options.Rate),
            };
            // The library's own threads keep time through a garbage collection.
            bool plain = Array.TrueForAll(servers, uri => uri.Scheme == "tcp");
            string addresses = string.Join(",", Array.ConvertAll(servers, uri => uri.OriginalString));
            handle = plain
                ? Native.camrail_follower_connect(Native.Utf8(addresses), Native.Utf8(playback), ref raw, error)
                : Native.camrail_follower_new(Native.Utf8(playback), ref raw, error);
            foreach (var text in new[] { raw.Name, raw.Token, raw.Rate }) Marshal.FreeCoTaskMem(text);
            if (handle.IsInvalid) problem = Native.Refusal(error);
            var patience = TimeSpan.FromSeconds(Math.Max(options.SilenceTimeoutS, 3));
            owner = plain || handle.IsInvalid
                ? handle
                : (IDisposable)new FollowerLink(handle, servers, options.Trusted, patience);
        }

        /// <summary>Of these, only a bad server throws; any other mistake is its <see cref="Problem"/>.</summary>
        /// <param name="server">As above.</param>
        /// <param name="playback">As above.</param>
        /// <param name="space">"unity", "gltf" (for Godot), "blender" or "unreal".</param>
        /// <param name="rate">Ticks a second.</param>
        /// <param name="aheadS">How early to ask for the daemon's frames, if they are needed.</param>
        /// <param name="token">If the daemon has tokens. A view token will do.</param>
        public Follower(string server, string playback, string space, int rate = 60, double aheadS = 0.1,
            string token = null)
            : this(new FollowerOptions
            {
                Space = SpaceNamed(space),
                Rate = rate.ToString(CultureInfo.InvariantCulture),
                FallbackAheadS = aheadS,
                Token = token,
            }, server, playback)
        {
            if (SpaceNamed(space) >= 0) return;
            problem = new RefusedException(
                "INVALID_FIELD", "space", $"space is \"{space}\"; it must be one of blender, gltf, unity, unreal");
        }

        /// <summary>The clock of <see cref="TryGetFrameAt"/>.</summary>
        public static long NowNs => Native.camrail_now_ns();

        /// <summary>The camera at a time of <see cref="NowNs"/>, such as the next vsync. False if there is none.</summary>
        public bool TryGetFrameAt(long localNs, out RailFrame frame)
        {
            frame = default(RailFrame);
            return Native.camrail_follower_frame_at(handle, localNs, ref frame) == 0;
        }

        public bool TryGetFrameAtServerTime(long serverNs, out RailFrame frame)
        {
            frame = default(RailFrame);
            return Native.camrail_follower_frame_at_server_time(handle, serverNs, ref frame) == 0;
        }

        /// <summary>Every follower with the same options gets the same bits for a tick.</summary>
        public bool TryGetFrameAtTick(long tick, out RailFrame frame)
        {
            frame = default(RailFrame);
            return Native.camrail_follower_frame_at_tick(handle, tick, ref frame) == 0;
        }

        /// <summary>
        /// The camera <c>laterS</c> from now. False until the first frame has come; from then on, the last one is
        /// held whenever there is none, as when the playback is deleted.
        /// </summary>
        public bool TryGetFrame(out CameraFrame frame, double laterS = 0)
        {
            lock (status)
            {
                long localNs = NowNs + (long)(laterS * 1e9);
                RailFrame exact;
                if (!disposed && TryGetFrameAt(localNs, out exact)) Hold(exact);
                else held.SpanS = 0;
                frame = held;
                return holding;
            }
        }

        public FollowerStatus Status
        {
            get
            {
                lock (status)
                {
                    ReadStatus();
                    return new FollowerStatus
                    {
                        RoundTripNs = BitConverter.ToInt64(status, 0),
                        ClockUncertaintyNs = BitConverter.ToInt64(status, 8),
                        Link = (LinkState)BitConverter.ToInt32(status, 16),
                        Loading = BitConverter.ToInt32(status, 20) != 0,
                        Restarts = BitConverter.ToUInt32(status, 24),
                    };
                }
            }
        }

        /// <summary>
        /// Why it is not connected: a <see cref="RefusedException"/> from the daemon, or an
        /// <see cref="IOException"/> if that cannot be reached. Null at first, and while it is connected.
        /// </summary>
        public Exception Problem
        {
            get
            {
                lock (status)
                {
                    ReadStatus();
                    int same = 0;
                    while (same < problemBytes.Length && problemBytes[same] == status[ErrorAt + same]) same++;
                    if (same == problemBytes.Length) return problem;
                    Array.Copy(status, ErrorAt, problemBytes, 0, problemBytes.Length);
                    var refusal = Native.Refusal(problemBytes);
                    bool unreachable = refusal.Reason == "CONNECTION_FAILED" || refusal.Reason == "TIMED_OUT";
                    return problem = refusal.Reason == "" ? null
                        : unreachable ? new IOException(refusal.Message) : (Exception)refusal;
                }
            }
        }

        /// <summary>Why it needs the daemon's frames; empty if it does not.</summary>
        public string FallbackCause
        {
            get
            {
                lock (status)
                {
                    ReadStatus();
                    return Native.Text(status, FallbackCauseAt);
                }
            }
        }

        /// <summary>The playback as the daemon last described it, or null.</summary>
        public Messages.PlaybackState GetState()
        {
            UIntPtr size;
            IntPtr bytes = Native.camrail_follower_state(handle, out size);
            return bytes == IntPtr.Zero ? null : Client.ReadAnswer(Native.Take(bytes, size)).State;
        }

        public void Dispose()
        {
            lock (status) disposed = true;
            owner.Dispose();
        }

        static RailSpace SpaceNamed(string word)
        {
            RailSpace space;
            return Enum.TryParse(word, true, out space) ? space : (RailSpace)(-1);
        }

        void ReadStatus()
        {
            if (!disposed) Native.camrail_follower_get_status(handle, NowNs, status);
        }

        void Hold(RailFrame exact)
        {
            if (!holding)
            {
                ReadStatus();
                tickS = (double)BitConverter.ToInt32(status, RateAt + 4) / BitConverter.ToInt32(status, RateAt);
            }
            // A restarted daemon, or a playback made anew, counts its cuts from 0 again.
            else if (exact.Restarts != restarts
                || ((long)exact.Cut + firstCut < held.Cut && exact.ServerTimeNs / 1e9 > held.ServerS))
            {
                firstCut = held.Cut + 1 - (long)exact.Cut;
            }
            restarts = exact.Restarts;
            held = new CameraFrame(exact) { SpanS = exact.Origin == FrameOrigin.Stale ? 0 : tickS };
            held.Cut += firstCut;
            holding = true;
        }
    }
}
