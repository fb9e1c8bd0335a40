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

        readonly Uri server;
        readonly Channel channel;
        /// <summary>Bounded, so that a subscriber that does not read is slow to the daemon, which skips frames.</summary>
        readonly BlockingCollection<byte[]> arrived = new BlockingCollection<byte[]>(256);
        readonly Queue<ServerMessage> kept = new Queue<ServerMessage>();
        Exception end;
        ulong lastId;

        /// <summary>For each call.</summary>
        public TimeSpan Timeout = TimeSpan.FromSeconds(60);

        /// <summary><c>server</c> and <c>trusted</c> are as for a <see cref="Follower"/>.</summary>
        public Client(string server = "tcp://127.0.0.1:7450", string token = null, X509Certificate2 trusted = null,
            string name = "C#")
        {
            this.server = Channel.Parse(server);
            channel = Connected(() => Channel.Open(this.server, trusted, TimeSpan.FromSeconds(10)));
            new Thread(KeepReading) { Name = "camrail client", IsBackground = true }.Start();
            try
            {
                Hello(new HelloRequest { ClientName = name, Token = token });
            }
            catch
            {
                Dispose();
                throw;
            }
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

        void KeepReading()
        {
            var buffer = new byte[65536];
            var input = new List<byte>();
            try
            {
                while (true)
                {
                    int count = channel.Read(ref buffer);
                    var piece = new ArraySegment<byte>(buffer, 0, count);
                    if (channel.IsStream) input.AddRange(piece);
                    else arrived.Add(piece.ToArray());
                    while (input.Count >= 4)
                    {
                        long size = input.Take(4).Aggregate(0L, (high, low) => high << 8 | low);
                        if (size > LongestAnswerBytes) throw new IOException("what answers there is not a camrail TCP door");
                        if (input.Count < 4 + size) break;
                        arrived.Add(input.GetRange(4, (int)size).ToArray());
                        input.RemoveRange(0, 4 + (int)size);
                    }
                }
            }
            catch (Exception error)
            {
                end = error;
                arrived.CompleteAdding();
            }
        }
    }
}
