using System;
using System.Runtime.InteropServices;
using System.Security.Cryptography.X509Certificates;
using System.Threading;
using System.Threading.Tasks;

namespace Camrail
{
    /// <summary>Carries a follower's bytes over TLS or a WebSocket. One thread reads, and one keeps time.</summary>
    sealed class FollowerLink : IDisposable
    {
        readonly FollowerHandle follower;
        readonly Uri[] servers;
        readonly X509Certificate2 trusted;
        readonly TimeSpan patience;
        /// <summary>Guards the follower's connection and the fields below, and is pulsed when they change.</summary>
        readonly object turn = new object();
        Channel channel;
        Exception lost;
        bool stopped, everOpened;

        /// <summary>It disposes of <c>follower</c> once it has stopped.</summary>
        public FollowerLink(FollowerHandle follower, Uri[] servers, X509Certificate2 trusted, TimeSpan patience)
        {
            this.follower = follower;
            this.servers = servers;
            this.trusted = trusted;
            this.patience = patience;
            new Thread(KeepLinked) { Name = "camrail link", IsBackground = true }.Start();
        }

        public void Dispose()
        {
            Volatile.Write(ref stopped, true);
            // Not on the caller's thread, as a stuck write holds the lock.
            Task.Run(() => { lock (turn) Monitor.PulseAll(turn); });
        }

        void KeepLinked()
        {
            while (!Volatile.Read(ref stopped))
            {
                // The least of a round's pauses is long only if no address served.
                long pauseNs = long.MaxValue;
                for (int i = 0; i < servers.Length && !Volatile.Read(ref stopped); i++)
                    pauseNs = Math.Min(pauseNs, Follow(servers[i], i == servers.Length - 1));
                lock (turn)
                {
                    if (!stopped) Monitor.Wait(turn, (int)(pauseNs / 1000000));
                }
            }
            follower.Dispose();
        }

        /// <summary>Until the connection ends. Returns the pause that the follower then asks for.</summary>
        long Follow(Uri server, bool last)
        {
            string cause = null;
            try
            {
                using (var opened = Channel.Open(server, trusted, patience)) Carry(opened);
            }
            catch (Exception error)
            {
                // Callers may give up at an error before the first frame, so the first round counts as one attempt.
                if (!last && !everOpened) return long.MaxValue;
                cause = Channel.Failure(server, error).Message;
            }
            lock (turn) return Native.camrail_follower_closed(follower, Native.Utf8(cause));
        }

        void Carry(Channel opened)
        {
            var outgoing = new byte[4096];
            lock (turn)
            {
                channel = opened;
                lost = null;
                everOpened = true;
                Native.camrail_follower_opened(follower, opened.IsStream ? 0 : 1, Native.camrail_now_ns());
                new Thread(() => KeepReading(opened)) { Name = "camrail reader", IsBackground = true }.Start();
                try
                {
                    while (!stopped)
                    {
                        if (lost != null) throw lost;
                        IntPtr bytes;
                        UIntPtr size;
                        long waitNs = Native.camrail_follower_poll(follower, Native.camrail_now_ns(), out bytes, out size);
                        if (waitNs < 0) return;
                        if ((int)size > outgoing.Length) outgoing = new byte[(int)size];
                        Marshal.Copy(bytes, outgoing, 0, (int)size);
                        if ((int)size > 0) opened.Write(outgoing, (int)size);
                        Monitor.Wait(turn, (int)((waitNs + 999999) / 1000000));
                    }
                }
                finally
                {
                    channel = null;
                }
            }
        }

        void KeepReading(Channel opened)
        {
            var buffer = new byte[65536];
            for (Exception failure = null; failure == null;)
            {
                int count = 0;
                try
                {
                    count = opened.Read(ref buffer);
                }
                catch (Exception error)
                {
                    failure = error;
                }
                long nowNs = Native.camrail_now_ns();
                lock (turn)
                {
                    if (channel != opened) return;
                    lost = failure;
                    if (failure == null) Native.camrail_follower_receive(follower, buffer, (UIntPtr)count, nowNs);
                    if (Native.camrail_follower_has_work(follower) != 0) Task.Run((Action)Bake);
                    Monitor.PulseAll(turn);
                }
            }
        }

        void Bake()
        {
            try
            {
                Native.camrail_follower_work(follower);
            }
            catch (ObjectDisposedException)
            {
                // The follower has stopped meanwhile.
            }
        }
    }
}
