using System;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Camrail
{
    /// <summary>The daemon's WebSocket, with one JSON envelope in each message. One call at a time.</summary>
    sealed class Connection : IDisposable
    {
        static readonly TimeSpan Patience = TimeSpan.FromSeconds(3);

        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly byte[] buffer = new byte[4096];
        readonly CancellationToken stop;

        public Connection(CancellationToken stop)
        {
            this.stop = stop;
        }

        public Task Open(Uri server)
        {
            socket.Options.Proxy = null;
            return InTime(token => socket.ConnectAsync(new Uri(server, "/v1/connect"), token));
        }

        /// <param name="request">The envelope's field, such as "sync_clock".</param>
        /// <param name="fields">What goes between that field's braces.</param>
        public Task Send(string request, string fields = "")
        {
            var bytes = Encoding.UTF8.GetBytes("{\"id\":1,\"" + request + "\":{" + fields + "}}");
            var message = new ArraySegment<byte>(bytes);
            return InTime(token => socket.SendAsync(message, WebSocketMessageType.Text, true, token));
        }

        public async Task<byte[]> Receive()
        {
            var message = new MemoryStream();
            await InTime(async token =>
            {
                WebSocketReceiveResult part;
                do
                {
                    part = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), token);
                    if (part.MessageType == WebSocketMessageType.Close)
                        throw new IOException("the daemon closed the connection");
                    message.Write(buffer, 0, part.Count);
                } while (!part.EndOfMessage);
            });
            return message.ToArray();
        }

        public void Dispose() => socket.Dispose();

        async Task InTime(Func<CancellationToken, Task> operation)
        {
            using (var deadline = CancellationTokenSource.CreateLinkedTokenSource(stop))
            {
                deadline.CancelAfter(Patience);
                try
                {
                    await operation(deadline.Token);
                }
                catch (Exception) when (deadline.IsCancellationRequested)
                {
                    throw new TimeoutException($"no answer for {Patience.TotalSeconds} s");
                }
            }
        }
    }
}
