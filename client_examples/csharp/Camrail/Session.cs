using System;
using System.Threading.Tasks;
using System.Xml;

namespace Camrail
{
    /// <summary>The daemon's refusal of a request, or its reason for ending a subscription.</summary>
    public sealed class RefusedException : Exception
    {
        /// <summary>A stable word, such as "PLAYBACK_NOT_FOUND".</summary>
        public readonly string Reason;

        internal RefusedException(XmlNode error) : base(error["message"].InnerText)
        {
            Reason = error["reason"].InnerText;
        }
    }

    /// <summary>Turns one connection's messages into timelines.</summary>
    sealed class Session
    {
        const double ProbeIntervalS = 0.1;

        readonly Connection connection;
        readonly double aheadS;
        readonly long firstCut;

        ServerClock clock = new ServerClock();
        Timeline timeline;
        double durationS;
        double probeSentS;
        bool probing;
        /// <summary>When a change takes effect that came too late for the frames held.</summary>
        double lateChangeS = double.PositiveInfinity;

        /// <summary>A restarted daemon counts its cuts from 0 again, so <c>firstCut</c> is added to them.</summary>
        public Session(Connection connection, double aheadS, long firstCut)
        {
            this.connection = connection;
            this.aheadS = aheadS;
            this.firstCut = firstCut;
        }

        public async Task Start(string playback, string space, int rate, string token)
        {
            await connection.Send("hello", "\"client_name\":\"C# follower\",\"token\":" + Json.Quote(token));
            // A daemon that refuses the token hangs up, and a further request could hide why.
            await Receive();
            while (!clock.Settled)
            {
                if (!probing) await Probe();
                await Receive();
            }
            string name = "\"playback\":" + Json.Quote(playback);
            await connection.Send("watch_playback", name);
            await connection.Send("watch_frames", FormattableString.Invariant(
                $"{name},\"space\":{Json.Quote(space)},\"rate\":{rate},\"offset_s\":{aheadS:R}"));
        }

        /// <summary>Waits for the next frame. Frames come while paused too, so they also pace the probes.</summary>
        public async Task<Timeline> Next()
        {
            var before = timeline;
            while (timeline == before) await Receive();
            if (!probing && ServerClock.LocalS - probeSentS >= ProbeIntervalS) await Probe();
            return timeline;
        }

        Task Probe()
        {
            probing = true;
            probeSentS = ServerClock.LocalS;
            return connection.Send("sync_clock");
        }

        async Task Receive()
        {
            byte[] bytes = await connection.Receive();
            double localS = ServerClock.LocalS;
            XmlNode message = Json.Parse(bytes);
            XmlNode error = message["error"] ?? message["ended"];
            if (error != null) throw new RefusedException(error);
            if (message["sync_clock"] != null) TakeTimes(message["sync_clock"], localS);
            if (message["state"] != null) TakeState(message["state"]);
            if (message["frame"] != null) TakeFrame(CameraFrame.Read(message["frame"]));
        }

        void TakeTimes(XmlNode times, double backS)
        {
            clock = clock.With(probeSentS, times["server_receive_ns"].Seconds(), times["server_send_ns"].Seconds(), backS);
            probing = false;
        }

        void TakeState(XmlNode state)
        {
            durationS = state["duration_s"].Number();
            double changeS = state["effective_ns"].Seconds();
            if (timeline != null && changeS <= timeline.Last.ServerS) lateChangeS = Math.Min(lateChangeS, changeS);
        }

        void TakeFrame(CameraFrame frame)
        {
            frame.ServerS += aheadS;
            frame.Cut += firstCut;
            if (lateChangeS < frame.ServerS)
                timeline = timeline.Revised(Math.Max(lateChangeS, clock.ServerS(ServerClock.LocalS)), frame);
            lateChangeS = double.PositiveInfinity;
            timeline = new Timeline(timeline, frame, clock, durationS);
        }
    }
}
