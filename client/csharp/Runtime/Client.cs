using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Security.Cryptography.X509Certificates;
using System.Threading;
using Camrail.Messages;

namespace Camrail
{
    /// <summary>
    /// One connection, for one thread at a time. Each call of the schema is a method, such as <c>ListRails</c>,
    /// and waits for its answer. A refusal is a <see cref="RefusedException"/>, and leaves the connection open;
    /// its end is an <see cref="IOException"/>.
    /// </summary>
    public sealed class Client : Calls, IDisposable
    {
        const int LongestAnswerBytes = 1 << 28;
        static readonly TimeSpan ConnectTimeout = TimeSpan.FromSeconds(10);
        /// <summary>With these, another address would fare no better.</summary>
        static readonly string[] CallersFaults = { "INVALID_FIELD", "TOKEN_REQUIRED", "BAD_TOKEN" };

        Uri server;
        Channel channel;
        /// <summary>Bounded, so that a subscriber that does not read is slow to the daemon, which skips frames.</summary>
        BlockingCollection<byte[]> arrived;
        readonly Queue<ServerMessage> kept = new Queue<ServerMessage>();
        Exception end;
        ulong lastId;

        /// <summary>For each call.</summary>
        public TimeSpan Timeout = TimeSpan.FromSeconds(60);

        /// <summary>
        /// <c>server</c> and <c>trusted</c> are as for a <see cref="Follower"/>. Of several addresses, it takes the
        /// first that answers.
        /// </summary>
        public Client(string server = "tcp://127.0.0.1:7450", string token = null, X509Certificate2 trusted = null,
            string name = "C#")
        {
            Uri[] servers = Channel.ParseList(server);
            TimeSpan usual = Timeout, share = TimeSpan.FromMilliseconds((int)ConnectTimeout.TotalMilliseconds / servers.Length);
            // The system takes connections for a daemon that hangs, so the hello has only a share too.
            if (servers.Length > 1) Timeout = share;
            var causes = new List<string>();
            foreach (Uri each in servers)
            {
                try
                {
                    Open(each, trusted, share, new HelloRequest { ClientName = name, Token = token });
                    Timeout = usual;
                    return;
                }
                catch (Exception error) when (servers.Length > 1 && MayPass(error))
                {
                    causes.Add(error.Message.Contains(each.Authority) ? error.Message : $"{each.Authority}: {error.Message}");
                }
            }
            throw new IOException("no address answered: " + string.Join("; ", causes));
        }

        /// <summary>Stores the bytes of rail files, sequence files and bundles, all or none. Each has a name.</summary>
        public PutAllResponse Put(params byte[][] files)
        {
            var bundles = files.Select(file => FromJson<Bundle>(Native.Convert(Native.camrail_file_to_plain_json, file)))
                .ToArray();
            var rails = bundles.SelectMany(bundle => bundle.Rails).Select(entry => entry.Rail);
            return PutAll(new PutAllRequest
            {
                Rails = rails.GroupBy(rail => Convert.ToBase64String(ToJson(rail))).Select(same => same.First()).ToArray(),
                Sequences = bundles.Select(bundle => bundle.Sequence).Where(sequence => sequence != null).ToArray(),
            });
        }

        public CommandResponse Play(string playback, bool fromStart = false) =>
            Run(playback, new Command { Play = new CommandPlay { FromStart = fromStart } });

        public CommandResponse Pause(string playback) => Run(playback, new Command { Pause = new CommandPause() });

        public CommandResponse Stop(string playback) => Run(playback, new Command { Stop = new CommandStop() });

        public CommandResponse Seek(string playback, double timeS) =>
            Run(playback, new Command { Seek = new Playhead { TimeS = timeS } });

        public CommandResponse Configure(string playback, PlaybackSettings settings) =>
            Run(playback, new Command { Configure = new CommandConfigure { Set = settings } });

        /// <summary>What a subscription sends next, or null if nothing comes in time.</summary>
        public ServerMessage Receive(TimeSpan timeout) => kept.Count > 0 ? kept.Dequeue() : Read(timeout);

        public void Dispose()
        {
            arrived.CompleteAdding();
            channel.Dispose();
        }

        protected override ulong Send(ClientMessage request)
        {
            request.Id = ++lastId;
            byte[] bytes = Native.Convert(Native.camrail_request_from_json, ToJson(request));
            if (channel.IsStream)
                bytes = BitConverter.GetBytes(System.Net.IPAddress.HostToNetworkOrder(bytes.Length)).Concat(bytes).ToArray();
            return Connected(() =>
            {
                channel.Write(bytes, bytes.Length);
                return lastId;
            });
        }

        protected override ServerMessage Ask(ClientMessage request)
        {
            ulong id = Send(request);
            var watch = System.Diagnostics.Stopwatch.StartNew();
            for (ServerMessage message; watch.Elapsed < Timeout && (message = Read(Timeout - watch.Elapsed)) != null;)
            {
                if (message.Error != null && (message.Id == 0 || message.Id == id))
                    throw new RefusedException(message.Error.Reason, message.Error.Field, message.Error.Message);
                if (message.Id == id) return message;
                kept.Enqueue(message);
            }
            throw new TimeoutException($"no answer from {server.Authority} within {Timeout.TotalSeconds} s");
        }

        internal static ServerMessage ReadAnswer(byte[] bytes) =>
            FromJson<ServerMessage>(Native.Convert(Native.camrail_answer_to_plain_json, bytes));

        static T FromJson<T>(byte[] json) => (T)new DataContractJsonSerializer(typeof(T)).ReadObject(new MemoryStream(json));

        static byte[] ToJson(object message)
        {
            var stream = new MemoryStream();
            new DataContractJsonSerializer(message.GetType()).WriteObject(stream, message);
            return stream.ToArray();
        }

        static bool MayPass(Exception error) => error is RefusedException
            ? !CallersFaults.Contains(((RefusedException)error).Reason)
            : error is IOException || error is TimeoutException;

        void Open(Uri address, X509Certificate2 trusted, TimeSpan patience, HelloRequest hello)
        {
            server = address;
            kept.Clear();
            channel = Connected(() => Channel.Open(server, trusted, patience));
            Channel opened = channel;
            end = null;
            var queue = arrived = new BlockingCollection<byte[]>(256);
            new Thread(() => KeepReading(opened, queue)) { Name = "camrail client", IsBackground = true }.Start();
            try
            {
                Hello(hello);
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        CommandResponse Run(string playback, Command command) =>
            Command(new CommandRequest { Playback = playback, Commands = new[] { command } });

        T Connected<T>(Func<T> action)
        {
            try
            {
                return action();
            }
            catch (Exception error)
            {
                throw Channel.Failure(server, error);
            }
        }

        ServerMessage Read(TimeSpan timeout)
        {
            byte[] bytes;
            if (arrived.TryTake(out bytes, timeout < TimeSpan.Zero ? TimeSpan.Zero : timeout)) return ReadAnswer(bytes);
            if (arrived.IsCompleted) throw Channel.Failure(server, end ?? new ObjectDisposedException(nameof(Client)));
            return null;
        }

        void KeepReading(Channel opened, BlockingCollection<byte[]> queue)
        {
            var buffer = new byte[65536];
            var input = new List<byte>();
            try
            {
                while (true)
                {
                    int count = opened.Read(ref buffer);
                    var piece = new ArraySegment<byte>(buffer, 0, count);
                    if (opened.IsStream) input.AddRange(piece);
                    else queue.Add(piece.ToArray());
                    while (input.Count >= 4)
                    {
                        long size = input.Take(4).Aggregate(0L, (high, low) => high << 8 | low);
                        if (size > LongestAnswerBytes) throw new IOException("what answers there is not a camrail TCP door");
                        if (input.Count < 4 + size) break;
                        queue.Add(input.GetRange(4, (int)size).ToArray());
                        input.RemoveRange(0, 4 + (int)size);
                    }
                }
            }
            catch (Exception error)
            {
                // One that is complete was disposed of, and another may have taken its place.
                if (!queue.IsAddingCompleted) end = error;
                queue.CompleteAdding();
            }
        }
    }
}
