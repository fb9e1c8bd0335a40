using System;
using UnityEngine;
using UnityEngine.Events;

namespace Camrail.Unity
{
    /// <summary>
    /// Moves this camera along a cutscene, or in step with a daemon's playback. The rail is placed by the
    /// camera's parent, if it has one. It makes no garbage in a frame.
    /// </summary>
    [RequireComponent(typeof(Camera))]
    public sealed class RailCamera : MonoBehaviour
    {
        [Tooltip("A rail file, or a bundle from `camrail pack`. Leave it empty to follow a daemon.")]
        public TextAsset cutscene;
        [Tooltip("The cutscene's playhead, which a timeline may also set.")]
        public double timeS;
        [Tooltip("Seconds of the cutscene for each second of the game. 0 pauses it.")]
        public float rate = 1;
        [Tooltip("Seconds in which to ease in from where the camera was.")]
        public float blendInS;

        [Tooltip("A token comes from the variable CAMRAIL_TOKEN, which keeps it out of scenes and builds.")]
        public string server = "tcp://127.0.0.1:7450";
        public string playback = "flythrough";

        [Tooltip("The cutscene's playhead has met a marker.")]
        public UnityEvent<string> onMarker = new UnityEvent<string>();
        [Tooltip("The camera has jumped: drop motion blur and the like.")]
        public UnityEvent onCut = new UnityEvent();

        readonly RailMarker[] crossed = new RailMarker[32];
        Camera view;
        Move move;
        Follower follower;
        Exception reported;
        RailFrame start, shown;
        double markedS, shownForS;
        bool showing;

        void OnEnable()
        {
            view = GetComponent<Camera>();
            start = OwnCamera();
            showing = false;
            shownForS = 0;
            // So that a marker at the very start is met.
            markedS = timeS - 1e-9 * Math.Sign(rate);
            var options = new FollowerOptions
            {
                Space = RailSpace.Unity,
                Name = "Unity " + name,
                Token = Environment.GetEnvironmentVariable("CAMRAIL_TOKEN"),
            };
            if (cutscene != null) move = Move.Load(cutscene.bytes);
            else follower = new Follower(server, playback, options);
        }

        void OnDisable()
        {
            move?.Dispose();
            follower?.Dispose();
            move = null;
            follower = null;
        }

        void LateUpdate()
        {
            if (move != null) Play();
            else if (follower != null) Follow();
        }

        void Play()
        {
            if (showing) timeS += rate * Time.deltaTime;
            int count = move.MarkersCrossed(markedS, timeS, crossed);
            markedS = timeS;
            RailFrame frame = move.Sample(timeS, RailSpace.Unity);
            Show(frame, frame.Shot != shown.Shot && frame.ShotWeight == 1);
            for (int i = 0; i < count; i++) onMarker.Invoke(crossed[i].Name);
        }

        void Follow()
        {
            Exception problem = follower.Problem;
            if (problem != null && problem != reported) Debug.LogWarning(problem.Message, this);
            reported = problem;
            RailFrame frame;
            if (follower.TryGetFrameAt(Follower.NowNs, out frame))
                Show(frame, frame.Cut != shown.Cut || frame.Restarts != shown.Restarts);
        }

        void Show(RailFrame frame, bool jumped)
        {
            if (showing) shownForS += Time.deltaTime;
            jumped &= showing;
            shown = frame;
            showing = true;
            double share = shownForS / blendInS;
            if (share < 1) frame = RailFrame.Blend(start, frame, share * share * (3 - 2 * share));

            Double3 p = frame.Position;
            Double4 q = frame.Orientation;
            transform.localPosition = new Vector3((float)p.X, (float)p.Y, (float)p.Z);
            transform.localRotation = new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
            view.usePhysicalProperties = true;
            view.gateFit = Camera.GateFitMode.Horizontal;
            view.sensorSize = new Vector2((float)frame.SensorWidthMm, (float)frame.SensorHeightMm);
            view.focalLength = (float)frame.FocalLengthMm;
            view.focusDistance = (float)frame.FocusDistanceM;
            view.aperture = (float)frame.FStop;
            if (jumped) onCut.Invoke();
        }

        RailFrame OwnCamera()
        {
            Vector3 p = transform.localPosition;
            Quaternion q = transform.localRotation;
            float wideDeg = Camera.VerticalToHorizontalFieldOfView(view.fieldOfView, view.aspect);
            return new RailFrame
            {
                Position = new Double3 { X = p.x, Y = p.y, Z = p.z },
                Orientation = new Double4 { X = q.x, Y = q.y, Z = q.z, W = q.w },
                SensorWidthMm = view.sensorSize.x,
                FocalLengthMm = view.usePhysicalProperties
                    ? view.focalLength
                    : Camera.FieldOfViewToFocalLength(wideDeg, view.sensorSize.x),
            };
        }
    }
}
