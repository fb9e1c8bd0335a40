// As much of Unity as RailCamera uses, with the signatures of its scripting reference, and a scene to run it in.
using System;
using System.IO;
using System.Reflection;

namespace UnityEngine
{
    public class Object { public string name = "Main Camera"; }
    public class TextAsset : Object { public byte[] bytes; }
    public class Transform { public Vector3 localPosition; public Quaternion localRotation = new Quaternion(0, 0, 0, 1); }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class RequireComponent : Attribute { public RequireComponent(Type type) { } }
    public static class Time { public static float deltaTime = 0.25f; }
    public static class Debug { public static void LogWarning(object text, Object from) => Console.WriteLine(text); }
    public enum Space { World, Self }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    }

    public class Camera
    {
        public enum GateFitMode { Vertical, Horizontal }
        public GateFitMode gateFit;
        public bool usePhysicalProperties;
        public Vector2 sensorSize = new Vector2(36, 24);
        public float focalLength, focusDistance, aperture, fieldOfView = 90, aspect = 1;

        public static float VerticalToHorizontalFieldOfView(float degrees, float aspect) =>
            (float)(Math.Atan(Math.Tan(degrees * Math.PI / 360) * aspect) * 360 / Math.PI);

        public static float FieldOfViewToFocalLength(float degrees, float size) =>
            (float)(size / 2 / Math.Tan(degrees * Math.PI / 360));
    }

    public class MonoBehaviour : Object
    {
        public readonly Transform transform = new Transform();
        readonly object camera = new Camera();

        public T GetComponent<T>() => (T)camera;
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent
    {
        public void Invoke() => Console.WriteLine("cut");
    }

    public class UnityEvent<T>
    {
        public void Invoke(T value) => Console.WriteLine("marker " + value);
    }
}

static class UnityScene
{
    /// <summary>Plays a cutscene for two seconds, and eases in over the first half of one.</summary>
    static void Main(string[] args)
    {
        var cutscene = new UnityEngine.TextAsset { bytes = File.ReadAllBytes(args[0]) };
        var rig = new Camrail.Unity.RailCamera { cutscene = cutscene, blendInS = 0.5f };
        Action<string> send = message =>
            rig.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(rig, null);
        send("OnEnable");
        for (int frame = 0; frame <= 8; frame++)
        {
            send("LateUpdate");
            Console.WriteLine(FormattableString.Invariant(
                $"z={rig.transform.localPosition.z:F2} mm={rig.GetComponent<UnityEngine.Camera>().focalLength:F1}"));
        }
        send("OnDisable");
    }
}
