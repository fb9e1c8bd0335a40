using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Camrail
{
    /// <summary>
    /// Follows one playback in the background until it is disposed, and connects again after any failure.
    /// Any thread may use it, and no member waits for the network or takes a lock.
    /// </summary>
    public sealed class Follower : IDisposable
    {
        const int FirstRetryMs = 100, LongestRetryMs = 2000;

        readonly Uri server;
        readonly string playback, space, token;
        readonly int rate;
        readonly double aheadS;
        readonly CancellationTokenSource stop = new CancellationTokenSource();

        volatile Timeline timeline;
        volatile Exception problem;

        /// <param name="server">The daemon's HTTP door, such as "ws://127.0.0.1:7452", or "wss://" for TLS.</param>
        /// <param name="playback">A playback, or a rail or a sequence for its own playback.</param>
        /// <param name="space">"unity", "gltf" (for Godot), "blender" or "unreal".</param>
        /// <param name="rate">Frames a second to ask for.</param>
        /// <param name="aheadS">How early to ask for them: more than one frame plus the network's delay.</param>
        /// <param name="token">If the daemon has tokens. A view token will do.</param>
        public Follower(string server, string playback, string space, int rate = 60, double aheadS = 0.1,
            string token = null)
        {
            if (!Uri.TryCreate(server, UriKind.Absolute, out this.server)
                || (this.server.Scheme != "ws" && this.server.Scheme != "wss"))
                throw new ArgumentException($"the server is \"{server}\"; it must be like ws://127.0.0.1:7452");
            this.playback = playback;
            this.space = space;
            this.token = token ?? "";
            this.rate = rate;
            this.aheadS = aheadS;
            Task.Run(() => KeepFollowing());
        }

        /// <summary>
        /// Why no frames are coming: a <see cref="RefusedException"/> from the daemon, or an
        /// <see cref="IOException"/> if it cannot be reached. Null at first, and again once a frame comes.
        /// </summary>
        public Exception Problem => problem;

        /// <summary>
        /// The camera <c>laterS</c> from now, such as at the next vsync. False until the first frame has come;
        /// from then on, the last frame is held through any outage. Allocates nothing.
        /// </summary>
        public bool TryGetFrame(out CameraFrame frame, double laterS = 0)
        {
            var current = timeline;
            frame = current?.At(current.Clock.ServerS(ServerClock.LocalS + laterS)) ?? default(CameraFrame);
            return current != null;
        }

        public void Dispose() => stop.Cancel();

        async Task KeepFollowing()
        {
            int retryMs = FirstRetryMs;
            while (!stop.IsCancellationRequested)
            {
                try
                {
                    await Follow();
                }
                catch (Exception error) when (!stop.IsCancellationRequested)
                {
                    retryMs = problem == null ? FirstRetryMs : Math.Min(2 * retryMs, LongestRetryMs);
                    problem = error is RefusedException ? error : new IOException(
                        $"no connection to {server.Authority}: {error.GetBaseException().Message}", error);
                    await Task.Delay(retryMs);
                }
                catch (Exception)
                {
                    // Disposing ends the connection with whatever error the socket chooses.
                }
            }
        }

        async Task Follow()
        {
            using (var connection = new Connection(stop.Token))
            {
                await connection.Open(server);
                var session = new Session(connection, aheadS, timeline == null ? 0 : timeline.Last.Cut + 1);
                await session.Start(playback, space, rate, token);
                while (true)
                {
                    timeline = await session.Next();
                    problem = null;
                }
            }
        }
    }
}
