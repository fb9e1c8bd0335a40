import { effect, signal } from "@preact/signals";
import {
  AnimationMixer,
  DirectionalLight,
  Fog,
  HemisphereLight,
  LoopOnce,
  Mesh,
  Scene,
  Texture,
  type Material,
  type Object3D,
} from "three";
import type { App } from "../model/app";
import type { Scenery } from "../model/glb";
import { gripsOf } from "../model/grips";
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

/** All of its clips play together, and each holds its last pose. */
function poser({ scene, animations }: Scenery): (timeS: number) => void {
  const mixer = new AnimationMixer(scene);
  const actions = animations.map((clip) => mixer.clipAction(clip).setLoop(LoopOnce, 1).play());
  return (timeS) => {
    for (const action of actions) action.time = Math.min(timeS, action.getClip().duration);
    mixer.update(0);
  };
}

/** The set and its light, which both views show. */
export class Stage {
  readonly scene = new Scene();
  /** Raised whenever the scene looks different. */
  readonly changes = signal(0);

  private readonly fog = new Fog(0x565e6e);
  private readonly sun = new DirectionalLight(0xffd9b0);
  private readonly sky = new HemisphereLight(0xa9c0e8, 0x3a3632);

  private posed?: (timeS: number) => void;

  constructor({ set, source }: App) {
    this.sun.position.copy(SUN);
    const standard = new DefaultSet();
    this.scene.fog = this.fog;
    this.scene.add(createBackdrop(this.fog), this.sky, this.sun, standard);
    const changed = () => (this.changes.value = this.changes.peek() + 1);
    effect(() => {
      const doc = source.doc.value;
      const targets = doc ? gripsOf(doc, -1).filter(({ kind }) => kind === "target") : [];
      standard.makeWayFor(
        source.track.value?.path ?? [],
        targets.map(({ at }) => at),
      );
      changed();
    });
    effect(() => {
      const custom = set.custom.value?.scenery;
      standard.visible = !custom;
      changed();
      this.posed = custom && poser(custom);
      if (!custom) return undefined;
      this.scene.add(custom.scene);
      return () => dispose(custom.scene.removeFromParent());
    });
  }

  /** Puts the set where its own animation has it at that time of the shot. */
  animate(timeS: number): void {
    this.posed?.(timeS);
  }

  /** Each view sets its own before it draws. */
  light(brightness: number, hazeFromM: number, hazeToM: number): void {
    this.sun.intensity = 3 * brightness;
    this.sky.intensity = 1.3 * brightness;
    this.fog.near = hazeFromM;
    this.fog.far = hazeToM;
  }
}
