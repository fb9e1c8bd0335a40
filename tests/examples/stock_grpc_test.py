"""The gRPC door, as seen by a stock client with generated stubs and none of our code."""

import unittest

import grpc
import health_pb2
import health_pb2_grpc
import reflection_pb2
import reflection_pb2_grpc
from google.protobuf import descriptor_pb2, descriptor_pool

from camrail.v1 import camrail_pb2, error_pb2
from camrail.v1 import rail_calls_pb2 as calls
from camrail.v1.camrail_pb2_grpc import CamrailStub
from tests.support.daemon import TIMEOUT_S, Daemon


def line(name, end_x=3.0):
    """By default 5 m long, along (0.6, 0.8, 0)."""
    return {"name": name, "points": [{"position": {}}, {"position": {"x": end_x, "y": 4}}]}


def xyz(vector):
    return tuple(round(value, 6) for value in (vector.x, vector.y, vector.z))


class StockClient(unittest.TestCase):
    def setUp(self):
        self.channel = self.enterContext(self.enterContext(Daemon()).channel())
        self.stub = CamrailStub(self.channel)

    def call(self, method, **fields):
        request = getattr(calls, f"{method}Request")(**fields)
        return getattr(self.stub, method)(request, timeout=TIMEOUT_S)


class Calls(StockClient):
    def refusal(self, code, method, **fields):
        """The error in the trailer, which must agree with the call's status."""
        with self.assertRaises(grpc.RpcError) as caught:
            self.call(method, **fields)
        status = caught.exception
        error = error_pb2.Error.FromString(dict(status.trailing_metadata())["camrail-error-bin"])
        self.assertEqual(status.code(), code)
        self.assertEqual((error.code, error.message), (code.value[0], status.details()))
        return error

    def test_hello_gives_version_and_limits(self):
        hello = self.stub.Hello(camrail_pb2.HelloRequest(), timeout=TIMEOUT_S)
        self.assertRegex(hello.version, r"^\d+\.\d+\.\d+$")
        self.assertEqual(hello.limits.playheads_per_request, 4096)

    def test_a_rail_is_put_read_and_deleted(self):
        info = self.call("PutRail", rail=line("a")).info
        self.assertAlmostEqual(info.length_m, 5)
        self.assertEqual(xyz(self.call("GetRail", name="a").rail.points[1].position), (3, 4, 0))
        self.assertEqual(list(self.call("ListRails").rails), [info])
        self.call("DeleteRail", name="a")
        self.assertEqual(list(self.call("ListRails").rails), [])

    def test_samples_and_shapes_follow_the_line(self):
        self.call("PutRail", rail=line("a"))
        frame = self.call("Sample", rail="a", playhead={"distance_m": 1})
        self.assertEqual((xyz(frame.position), xyz(frame.up)), ((0.6, 0.8, 0), (0, 0, 1)))
        frames = self.call("SampleBatch", rail="a", playheads=[{"fraction": 0.5}, {"time_s": 2}]).frames
        self.assertEqual([xyz(frame.position) for frame in frames], [(1.5, 2, 0), (1.2, 1.6, 0)])
        vertices = self.call("FlattenRail", rail="a", tolerance_m=0.01).vertices
        self.assertEqual([xyz(vertex.position) for vertex in vertices], [(0, 0, 0), (3, 4, 0)])
        controls = self.call("ExportBezier", rail="a").control_points
        self.assertEqual([point.x for point in controls][::3], [0, 3])

    def test_an_unknown_rail_is_not_found_by_its_name(self):
        error = self.refusal(grpc.StatusCode.NOT_FOUND, "Sample", rail="grúa", playhead={"fraction": 0})
        self.assertEqual(error.reason, "RAIL_NOT_FOUND")
        self.assertIn("grúa", error.message)

    def test_a_number_that_is_not_finite_is_refused_with_its_field(self):
        error = self.refusal(grpc.StatusCode.INVALID_ARGUMENT, "PutRail", rail=line("a", float("nan")))
        self.assertEqual(error.field, "points[1].position.x")

    def test_a_lost_update_is_aborted(self):
        first = self.call("PutRail", rail=line("a")).info.revision
        self.call("PutRail", rail=line("a", 6))
        self.refusal(grpc.StatusCode.ABORTED, "PutRail", rail=line("a", 9), expected_revision=first)
        self.assertEqual(self.call("GetRail", name="a").rail.points[1].position.x, 6)

    def test_a_playhead_stream_outlives_a_bad_playhead(self):
        self.call("PutRail", rail=line("a"))
        updates = [calls.PlayheadUpdate(id=1, rail="a", playhead={"time_s": float("inf")}),
                   calls.PlayheadUpdate(id=2, rail="a", playhead={"fraction": 1})]
        answers = {each.id: each for each in self.stub.StreamPlayheads(iter(updates), timeout=TIMEOUT_S)}
        self.assertEqual(answers[1].error.code, error_pb2.CODE_INVALID_ARGUMENT)
        self.assertEqual(xyz(answers[2].frame.position), (3, 4, 0))

    def test_connect_answers_a_sample_sent_straight_after_its_put(self):
        requests = [camrail_pb2.ClientMessage(id=1, put_rail={"rail": line("a")}),
                    camrail_pb2.ClientMessage(id=2, sample={"rail": "a", "playhead": {"fraction": 1}})]
        answers = {each.id: each for each in self.stub.Connect(iter(requests), timeout=TIMEOUT_S)}
        self.assertEqual(answers[2].sample.revision, answers[1].put_rail.info.revision)
        self.assertEqual(xyz(answers[2].sample.position), (3, 4, 0))


class Health(StockClient):
    def check(self, service):
        request = health_pb2.HealthCheckRequest(service=service)
        return health_pb2_grpc.HealthStub(self.channel).Check(request, timeout=TIMEOUT_S).status

    def test_the_daemon_and_its_service_are_serving(self):
        for service in ("", "camrail.v1.Camrail"):
            self.assertEqual(self.check(service), health_pb2.HealthCheckResponse.SERVING)

    def test_another_service_is_not_found(self):
        with self.assertRaises(grpc.RpcError) as caught:
            self.check("other.Service")
        self.assertEqual(caught.exception.code(), grpc.StatusCode.NOT_FOUND)


class Reflection(StockClient):
    def ask(self, **fields):
        stub = reflection_pb2_grpc.ServerReflectionStub(self.channel)
        requests = iter([reflection_pb2.ServerReflectionRequest(**fields)])
        (answer,) = stub.ServerReflectionInfo(requests, timeout=TIMEOUT_S)
        self.assertFalse(answer.HasField("error_response"), answer)
        return answer

    def describe(self, service):
        """The service, built only from what the daemon says of it."""
        encoded = self.ask(file_containing_symbol=service).file_descriptor_response.file_descriptor_proto
        files = {file.name: file for file in map(descriptor_pb2.FileDescriptorProto.FromString, encoded)}
        pool = descriptor_pool.DescriptorPool()

        def add(name):
            for dependency in files[name].dependency:
                add(dependency)
            pool.Add(files[name])

        for name in files:
            add(name)
        return pool.FindServiceByName(service)

    def test_lists_camrail_and_health(self):
        names = {service.name for service in self.ask(list_services="").list_services_response.service}
        self.assertLessEqual({"camrail.v1.Camrail", "grpc.health.v1.Health"}, names)

    def test_describes_every_method_of_the_schema(self):
        def signatures(service):
            return [(each.name, each.input_type.full_name, each.output_type.full_name)
                    for each in service.methods]

        expected = camrail_pb2.DESCRIPTOR.services_by_name["Camrail"]
        self.assertEqual(signatures(self.describe("camrail.v1.Camrail")), signatures(expected))

    def test_describes_the_health_service(self):
        self.assertIn("Check", self.describe("grpc.health.v1.Health").methods_by_name)


if __name__ == "__main__":
    unittest.main()
