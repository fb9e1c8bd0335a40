using System;
using System.Threading;
using Camrail;

/// <summary>Stands in for a render loop: prints a playback's camera about 100 times a second.</summary>
static class PrintFrames
{
    const string Usage = "usage: mono PrintFrames.exe PLAYBACK [SPACE [ws[s]://HOST:PORT [COUNT]]]";

    static int Main(string[] args)
    {
        long count = long.MaxValue;
        if (args.Length < 1 || args.Length > 4 || (args.Length > 3 && !long.TryParse(args[3], out count)))
            return Fail(Usage, 2);
        string space = args.Length > 1 ? args[1] : "unity";
        string server = args.Length > 2 ? args[2] : "ws://127.0.0.1:7452";
        string token = Environment.GetEnvironmentVariable("CAMRAIL_TOKEN");
        try
        {
            using (var follower = new Follower(server, args[0], space, token: token))
                return Print(follower, count);
        }
        catch (ArgumentException error)
        {
            return Fail(error.Message, 2);
        }
    }

    /// <summary>Gives up only if the daemon refuses before the first frame.</summary>
    static int Print(Follower follower, long count)
    {
        string reported = null;
        for (long printed = 0; printed < count; Thread.Sleep(10))
        {
            Exception problem = follower.Problem;
            if (problem is RefusedException && printed == 0) return Fail(problem.Message, 1);
            if (problem != null && problem.Message != reported) Console.Error.WriteLine(problem.Message);
            reported = problem?.Message;

            CameraFrame frame;
            if (!follower.TryGetFrame(out frame)) continue;
            Console.WriteLine(Line(frame));
            printed++;
        }
        return 0;
    }

    static string Line(CameraFrame f)
    {
        var p = f.Position;
        var q = f.Orientation;
        return string.Join(" ",
            Text($"server_s={f.ServerS:R} span_s={f.SpanS:F4} cut={f.Cut} time_s={f.TimeS:R}"),
            Text($"x={p.X:R} y={p.Y:R} z={p.Z:R} qx={q.X:R} qy={q.Y:R} qz={q.Z:R} qw={q.W:R}"),
            Text($"focal_length_mm={f.FocalLengthMm} focus_distance_m={f.FocusDistanceM} f_stop={f.FStop}"),
            Text($"horizontal_fov_deg={f.HorizontalFovDeg} vertical_fov_deg={f.VerticalFovDeg}"));
    }

    static string Text(FormattableString text) => FormattableString.Invariant(text);

    static int Fail(string message, int status)
    {
        Console.Error.WriteLine(message);
        return status;
    }
}
