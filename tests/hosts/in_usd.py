"""Runs with OpenUSD's Python: `write PATH` or `read PATH` prints that stage's camera on each frame."""

import json
import math
import sys

from pxr import Gf, Usd, UsdGeom


def frames_of(stage):
    """As rows of `camrail sample --space blender`."""
    (camera,) = (UsdGeom.Camera(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Camera))
    unit_m = UsdGeom.GetStageMetersPerUnit(stage)
    upright = Gf.Matrix4d().SetRotate(Gf.Rotation((1, 0, 0), 90 * (UsdGeom.GetStageUpAxis(stage) == "Y")))
    for code in range(int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode()) + 1):
        lens = camera.GetCamera(code)
        world = camera.ComputeLocalToWorldTransform(code) * upright
        turn = world.GetOrthonormalized().ExtractRotationQuat()
        yield {**dict(zip("xyz", world.ExtractTranslation() * unit_m)),
               **dict(zip(("qx", "qy", "qz"), turn.imaginary)), "qw": turn.real,
               "focal_length_mm": lens.focalLength * unit_m * 100,
               "vertical_fov_deg": lens.GetFieldOfView(Gf.Camera.FOVVertical)}


def key(attribute, values):
    for code, value in values.items():
        attribute.Set(value, code)


def write(path):
    """A shot that refers to a crane in a binary layer, with every kind of operation."""
    rig = Usd.Stage.CreateNew(path + ".usdc")
    crane = UsdGeom.Xform.Define(rig, "/crane")
    rig.SetDefaultPrim(crane.GetPrim())
    crane.AddTransformOp().Set(Gf.Matrix4d(Gf.Rotation((1, 2, 3), 20), (4, 1, -2)))
    key(crane.AddTranslateOp(), {1001: (0, 0, 0), 1040: (3, 1, 0), 1096: (3, 2, -6)})
    crane.AddTranslateOp(opSuffix="pivot").Set((0, 1, 2))
    key(crane.AddRotateYXZOp(), {1001: (0, 0, 0), 1096: (20, 400, -10)})
    crane.AddScaleOp().Set((2, 2, 2))
    crane.AddTranslateOp(opSuffix="pivot", isInverseOp=True)
    UsdGeom.Mesh.Define(rig, "/crane/arm").CreatePointsAttr([(0, 0, 0), (1, 1, 1)])
    camera = UsdGeom.Camera.Define(rig, "/crane/head/camera")
    key(camera.AddOrientOp(), {code: Gf.Quatf(math.cos(half), 0, 0.6 * math.sin(half), 0.8 * math.sin(half))
                               for code, half in ((1001, 0), (1050, 1), (1096, -2))})
    key(camera.AddRotateXOp(), {1020: 0, 1080: -35})
    key(camera.CreateFocalLengthAttr(), {1001: 0.24, 1096: 0.7})
    camera.CreateHorizontalApertureAttr(0.36)
    camera.CreateVerticalApertureAttr(0.24)
    rig.Save()
    stage = Usd.Stage.CreateNew(path)
    UsdGeom.SetStageMetersPerUnit(stage, 1)
    stage.SetStartTimeCode(1001)
    stage.SetEndTimeCode(1096)
    stage.DefinePrim("/shot").GetReferences().AddReference(path + ".usdc")
    stage.Save()
    return stage


if __name__ == "__main__":
    print(json.dumps(list(frames_of((write if sys.argv[1] == "write" else Usd.Stage.Open)(sys.argv[2])))))
