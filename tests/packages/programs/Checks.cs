using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Threading;
using Camrail;
using Camrail.Messages;

/// <summary>What the tests run of the C# package. The first argument names a method.</summary>
static class Checks
{
    static void Main(string[] args)
    {
        if (args[0] == "bits") Bits(args[1], args[2]);
        if (args[0] == "report") Report(args[1], args[2]);
        if (args[0] == "garbage") Garbage(args[1], args[2]);
        if (args[0] == "calls") Calls(args[1], args[2], args[3], args.Skip(4).Select(File.ReadAllBytes).ToArray());
    }

    static byte[] Numbers(RailFrame frame)
    {
        var bytes = new byte[Marshal.SizeOf<RailFrame>()];
        var pinned = GCHandle.Alloc(bytes, GCHandleType.Pinned);
        Marshal.StructureToPtr(frame, pinned.AddrOfPinnedObject(), false);
        pinned.Free();
        return bytes.Length == 448 ? bytes.Take(296).ToArray() : null;
    }

    static void Say(FormattableString text) => Console.WriteLine(FormattableString.Invariant(text));

    /// <summary>See ../bits.py.</summary>
    static void Bits(string moves, string output)
    {
        using (var writer = new BinaryWriter(File.Create(output)))
        {
            foreach (var move in File.ReadLines(moves).Select(line => Move.Load(Encoding.UTF8.GetBytes(line))))
            {
                double[] scales = { move.LengthM, 1, move.DurationS, 1 };
                for (int i = 0; i < 1000; i++)
                {
                    int kind = move.LengthM > 0 ? i / 4 % 4 : 1 + i / 8 % 2;
                    double value = (i - 50) / 900.0 * scales[kind];
                    writer.Write(Numbers(move.Sample((PlayheadKind)(kind + 1), value, (RailSpace)(i % 4 + 1))));
                }
                var ends = new RailFrame[2];
                for (int i = 0; i < 50; i++)
                {
                    move.Sample(PlayheadKind.Fraction, new[] { i / 50.0, 1 - i / 70.0 }, ends, RailSpace.Unity);
                    RailFrame frame = RailFrame.Blend(ends[0], ends[1], i / 49.0);
                    writer.Write(Numbers(frame));
                    writer.Write(move.LengthM > 0 ? move.Nearest(frame.Position, RailSpace.Unity) : 0);
                }
            }
        }
    }

    /// <summary>See ../in_step.py.</summary>
    static void Report(string server, string playback)
    {
        for (var follower = new Follower(server, playback, new FollowerOptions { Name = "C#" }); ; Thread.Sleep(20))
        {
            long nowNs = Follower.NowNs;
            RailFrame now, ticked;
            if (!follower.TryGetFrameAt(nowNs, out now) || !follower.TryGetFrameAtTick(now.Tick, out ticked)) continue;
            string bits = BitConverter.ToString(Numbers(ticked)).Replace("-", "");
            int local = ticked.Origin == FrameOrigin.Local ? 1 : 0;
            Say($"{nowNs} {now.TimeS:G17} {now.Cut + now.Restarts} {now.Tick} {local} {bits}");
        }
    }

    /// <summary>Prints the bytes that a thousand frames of a render loop allocate, and that a new array does.</summary>
    static void Garbage(string server, string file)
    {
        var markers = new RailMarker[4];
        CameraFrame camera;
        using (var move = Move.Load(File.ReadAllBytes(file)))
        using (var follower = new Follower(server, move.Name))
        {
            while (!follower.TryGetFrame(out camera)) Thread.Sleep(10);
            long before = 0, met = 0;
            for (int i = -1; i < 1000; i++)
            {
                if (i == 0) before = GC.GetAllocatedBytesForCurrentThread();
                RailFrame frame;
                follower.TryGetFrameAt(Follower.NowNs, out frame);
                follower.TryGetFrame(out camera);
                frame = RailFrame.Blend(frame, move.Sample(i / 50.0), 0.5);
                met += move.MarkersCrossed(i / 50.0, (i + 1) / 50.0, markers);
                if (follower.Problem != null || follower.Status.Link != LinkState.Connected) throw follower.Problem;
            }
            long after = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new byte[100000]);
            Say($"{after - before} {GC.GetAllocatedBytesForCurrentThread() > after} {met == move.Markers.Count}");
        }
    }

    static void Calls(string server, string token, string certificate, byte[][] files)
    {
        var trusted = certificate == "" ? null : new X509Certificate2(certificate);
        try
        {
            using (var client = new Client(server, token, trusted))
            {
                var stored = client.Put(files).Sequences[0];
                Say($"stored {stored.Name} {stored.Revision} {client.ListRails(new ListRailsRequest()).Rails.Length}");
                ulong subscription = client.WatchPlayback(new WatchPlaybackRequest { Playback = stored.Name });
                Say($"pushed {client.Receive(client.Timeout).Subscription == subscription}");
                client.Configure(stored.Name, new PlaybackSettings { FrameRate = new FrameRate { Numerator = 24 } });
                client.Seek(stored.Name, 2.5);
                var options = new FollowerOptions { Token = token, Trusted = trusted };
                using (var follower = new Follower(server, stored.Name, options))
                {
                    RailFrame frame;
                    while (!follower.TryGetFrameAt(Follower.NowNs, out frame) || frame.TimeS == 0) Thread.Sleep(10);
                    Say($"followed {frame.Timecode} {RailTimecode.At(2.5, "24")} {follower.GetState().Mode}");
                }
                client.Play("missing");
            }
        }
        catch (RefusedException refusal)
        {
            Say($"refused {refusal.Reason}");
        }
        catch (IOException)
        {
            Say($"unreachable");
        }
    }
}
