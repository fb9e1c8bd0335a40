import { effect, signal } from "@preact/signals-core";
import {
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  Scene,
  Texture,
  type Material,
  type Object3D,
} from "three";
import type { App } from "../model/app";
import { createBackdrop } from "./backdrop";
import { DefaultSet, SUN } from "./default_set";

function dispose(root: Object3D): void {
  root.traverse((object) => {
    if (!(object instanceof Mesh)) return;
    const mesh = object as Mesh;
    mesh.geometry.dispose();
    for (const material of [mesh.material].flat() satisfies Material[]) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      material.dispose();
    }
  });
}

/** The set and its light, which both views show. */
export class Stage {
  readonly scene = new Scene();
  /** Raised whenever the scene looks different. */
  readonly changes = signal(0);

  private readonly fog = new Fog(0x565e6e);
  private readonly sun = new DirectionalLight(0xffd9b0);
  private readonly sky = new HemisphereLight(0xa9c0e8, 0x3a3632);

  constructor({ set, source }: App) {
    this.sun.position.copy(SUN);
    const standard = new DefaultSet();
    this.scene.fog = this.fog;
    this.scene.add(createBackdrop(this.fog), this.sky, this.sun, standard);
    const changed = () => (this.changes.value = this.changes.peek() + 1);
    effect(() => {
      const track = source.track.value;
      if (track?.draft) return;
      standard.makeWayFor(track?.path ?? []);
      changed();
    });
    effect(() => {
      const custom = set.custom.value?.scene;
      standard.visible = !custom;
      changed();
      if (!custom) return undefined;
      this.scene.add(custom);
      return () => dispose(custom.removeFromParent());
    });
  }

  /** Each view sets its own before it draws. */
  light(brightness: number, hazeFromM: number, hazeToM: number): void {
    this.sun.intensity = 3 * brightness;
    this.sky.intensity = 1.3 * brightness;
    this.fog.near = hazeFromM;
    this.fog.far = hazeToM;
  }
}
