using System.IO;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;

namespace Camrail
{
    /// <summary>
    /// The class library's JSON reader and writer, which show JSON as XML. Unlike its serializers they need no
    /// reflection, which code stripping and ahead-of-time compilers can break.
    /// </summary>
    static class Json
    {
        /// <summary>A key is a child element, so <c>node["key"]</c> is its value, or null.</summary>
        public static XmlNode Parse(byte[] utf8)
        {
            var document = new XmlDocument();
            using (var reader = JsonReaderWriterFactory.CreateJsonReader(utf8, XmlDictionaryReaderQuotas.Max))
                document.Load(reader);
            return document.DocumentElement;
        }

        public static string Quote(string text)
        {
            var stream = new MemoryStream();
            using (var writer = JsonReaderWriterFactory.CreateJsonWriter(stream))
                writer.WriteElementString("root", text);
            return Encoding.UTF8.GetString(stream.ToArray());
        }

        public static double Number(this XmlNode node) => XmlConvert.ToDouble(node.InnerText);

        public static float Float(this XmlNode array, int index) => (float)array.ChildNodes[index].Number();

        /// <summary>From nanoseconds. A double holds today's server time to a quarter of a microsecond.</summary>
        public static double Seconds(this XmlNode node) => node.Number() / 1e9;
    }
}
