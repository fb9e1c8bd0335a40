using System;
using System.IO;
using System.Linq;
using System.Net.Security;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Authentication;
using System.Security.Cryptography.X509Certificates;
using System.Threading;
using System.Threading.Tasks;

namespace Camrail
{
    /// <summary>A connection to the TCP door or the WebSocket. One thread may read while another writes.</summary>
    abstract class Channel : IDisposable
    {
        /// <summary>Whether bytes come in any pieces, and not a message at a time.</summary>
        public abstract bool IsStream { get; }

        public abstract void Write(byte[] bytes, int count);

        /// <summary>Waits for a piece or a message, and returns its size. The end is an exception.</summary>
        public abstract int Read(ref byte[] buffer);

        public abstract void Dispose();

        /// <summary>One or more, with commas between. One that has no scheme takes that of the one before.</summary>
        public static Uri[] ParseList(string addresses)
        {
            string[] parts = (addresses ?? "").Split(',');
            var servers = new Uri[parts.Length];
            for (int i = 0; i < parts.Length; i++)
            {
                string part = parts[i].Trim();
                bool inherits = i > 0 && part != "" && !part.Contains("://");
                servers[i] = Parse(inherits ? $"{servers[i - 1].Scheme}://{part}" : part);
            }
            return servers;
        }

        static Uri Parse(string address)
        {
            Uri uri;
            if (Uri.TryCreate(address, UriKind.Absolute, out uri) && uri.Port > 0
                && new[] { "tcp", "tls", "ws", "wss" }.Contains(uri.Scheme))
                return uri;
            throw new ArgumentException(
                $"the server is \"{address}\"; it must be like tcp://127.0.0.1:7450 or ws://127.0.0.1:7452");
        }

        public static Channel Open(Uri server, X509Certificate2 trusted, TimeSpan patience)
        {
            Channel channel = server.Scheme[0] == 'w' ? new WebChannel() : (Channel)new TcpChannel();
            try
            {
                if (!Task.Run(() => channel.Connect(server, trusted, patience)).Wait(patience))
                    throw new TimeoutException($"no answer for {patience.TotalSeconds} s");
                return channel;
            }
            catch
            {
                channel.Dispose();
                throw;
            }
        }

        public static IOException Failure(Uri server, Exception error)
        {
            Exception cause = error;
            while (cause.InnerException != null) cause = cause.InnerException;
            return new IOException($"no connection to {server.Authority}: {cause.Message}", error);
        }

        protected abstract Task Connect(Uri server, X509Certificate2 trusted, TimeSpan patience);
    }

    sealed class TcpChannel : Channel
    {
        readonly Socket socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        Stream stream;

        public override bool IsStream => true;

        public override void Write(byte[] bytes, int count) => stream.Write(bytes, 0, count);

        public override int Read(ref byte[] buffer)
        {
            int count = stream.Read(buffer, 0, buffer.Length);
            if (count == 0) throw new IOException("the daemon closed the connection");
            return count;
        }

        public override void Dispose() => socket.Dispose();

        protected override async Task Connect(Uri server, X509Certificate2 trusted, TimeSpan patience)
        {
            socket.SendTimeout = (int)patience.TotalMilliseconds;
            await socket.ConnectAsync(server.DnsSafeHost, server.Port);
            stream = new NetworkStream(socket);
            if (server.Scheme != "tls") return;
            var tls = new SslStream(stream, false, (sender, shown, chain, faults) => trusted == null
                ? faults == SslPolicyErrors.None
                : shown != null && Vouches(trusted, new X509Certificate2(shown), chain, faults));
            await tls.AuthenticateAsClientAsync(server.DnsSafeHost, null, SslProtocols.None, false);
            stream = tls;
        }

        /// <summary>Whether the daemon shows that very certificate, or one for its name that it has signed.</summary>
        static bool Vouches(X509Certificate2 trusted, X509Certificate2 shown, X509Chain sent, SslPolicyErrors faults)
        {
            if (shown.RawData.SequenceEqual(trusted.RawData)) return DateTime.Now <= shown.NotAfter;
            if ((faults & ~SslPolicyErrors.RemoteCertificateChainErrors) != 0) return false;
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
                chain.ChainPolicy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
                chain.ChainPolicy.ExtraStore.Add(trusted);
                if (sent != null) chain.ChainPolicy.ExtraStore.AddRange(sent.ChainPolicy.ExtraStore);
                return chain.Build(shown) && chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData
                    .SequenceEqual(trusted.RawData);
            }
        }
    }

    sealed class WebChannel : Channel
    {
        readonly ClientWebSocket socket = new ClientWebSocket();
        TimeSpan writePatience;

        public override bool IsStream => false;

        public override void Write(byte[] bytes, int count)
        {
            var message = new ArraySegment<byte>(bytes, 0, count);
            if (!socket.SendAsync(message, WebSocketMessageType.Binary, true, CancellationToken.None).Wait(writePatience))
                throw new TimeoutException("the daemon takes nothing in");
        }

        public override int Read(ref byte[] buffer)
        {
            for (int count = 0; ;)
            {
                if (count == buffer.Length) Array.Resize(ref buffer, 2 * count);
                var room = new ArraySegment<byte>(buffer, count, buffer.Length - count);
                var part = socket.ReceiveAsync(room, CancellationToken.None).Result;
                if (part.MessageType == WebSocketMessageType.Close)
                    throw new IOException("the daemon closed the connection");
                count += part.Count;
                if (part.EndOfMessage) return count;
            }
        }

        public override void Dispose() => socket.Dispose();

        protected override Task Connect(Uri server, X509Certificate2 trusted, TimeSpan patience)
        {
            writePatience = patience;
            socket.Options.Proxy = null;
            return socket.ConnectAsync(new Uri(server, "/v1/connect"), CancellationToken.None);
        }
    }
}
