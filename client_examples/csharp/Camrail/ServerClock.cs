using System;
using System.Diagnostics;
using System.Linq;

namespace Camrail
{
    /// <summary>
    /// Server time as a function of local time. Delay only adds, so each direction's quickest probe bounds the
    /// offset from one side; the estimate slews to the middle of the two. Immutable, so any thread may read it.
    /// </summary>
    sealed class ServerClock
    {
        const double WindowS = 30;
        /// <summary>Between two ordinary crystals. It loosens a probe's bounds as they age.</summary>
        const double Drift = 100e-6;
        /// <summary>Bounds that cross by more than this show that a clock has stepped, as over a sleep.</summary>
        const double StepS = 0.005;
        const double SlewRate = 0.05;
        const double LargestSlewS = 0.25;
        /// <summary>The first probes wait for code to be compiled, so the estimate steps until it has this many.</summary>
        const int SettlingProbes = 8;

        /// <summary>Server time less local time was from <c>Least</c> to <c>Most</c> at <c>AtS</c>.</summary>
        struct Probe
        {
            public double AtS, Least, Most;
        }

        Probe[] probes = { };
        double offsetS, slewFromS, slewLeftS;

        public static double LocalS => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        public bool Settled => probes.Length >= SettlingProbes;

        public double ServerS(double localS)
        {
            double leftS = Math.Abs(slewLeftS) - SlewRate * Math.Max(localS - slewFromS, 0);
            return localS + offsetS + Math.Sign(slewLeftS) * Math.Max(leftS, 0);
        }

        /// <summary>This clock after one more exchange. The outer two times are local.</summary>
        public ServerClock With(double sentS, double receivedS, double answeredS, double backS)
        {
            var probe = new Probe { AtS = backS, Least = answeredS - backS, Most = receivedS - sentS };
            var kept = probes.Where(old => backS - old.AtS < WindowS).Append(probe).ToArray();
            double least = kept.Max(each => each.Least - Drift * (backS - each.AtS));
            double most = kept.Min(each => each.Most + Drift * (backS - each.AtS));
            if (least - most > StepS) return new ServerClock().With(sentS, receivedS, answeredS, backS);

            var next = new ServerClock { probes = kept, offsetS = (least + most) / 2, slewFromS = backS };
            double errorS = ServerS(backS) - next.ServerS(backS);
            if (Settled && Math.Abs(errorS) <= LargestSlewS) next.slewLeftS = errorS;
            return next;
        }
    }
}
