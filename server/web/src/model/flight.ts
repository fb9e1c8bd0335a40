import { computed, signal } from "@preact/signals";
import { MathUtils, Vector3 } from "three";
import type { Frame } from "../api/types";
import { OWN, stride, type Draft } from "./document";
import type { Editor } from "./editor";
import { orientationOf, Placement, type Head } from "./placement";
import { addPoint, movePoint } from "./point_edits";
import type { Selection } from "./selection";

const METRES_A_SECOND = 3;
const DEGREES_A_SECOND = 40;
const HURRY = 4;
const FOCAL_MM = [8, 600] as const;

export type Motion =
  | "forward"
  | "back"
  | "left"
  | "right"
  | "up"
  | "down"
  | "pan left"
  | "pan right"
  | "tilt up"
  | "tilt down"
  | "zoom in"
  | "zoom out"
  | "hurry";

interface Pose extends Head {
  position: Vector3;
  focalMm: number;
}

/** A free camera of this page's own, from which points are set. */
export class Flight {
  private readonly pose = signal<Pose | undefined>(undefined);
  readonly on = computed(() => this.pose.value !== undefined);

  private readonly held = new Set<Motion>();
  private lastMs = 0;

  constructor(
    private readonly editor: Editor,
    private readonly selection: Selection,
  ) {}

  start({ position, pan_deg, tilt_deg, camera_roll_deg, focal_length_mm }: Frame): void {
    this.pose.value = {
      position: new Vector3(...position),
      pan_deg,
      tilt_deg,
      roll_deg: camera_roll_deg,
      focalMm: focal_length_mm,
    };
  }

  stop(): void {
    this.held.clear();
    this.pose.value = undefined;
  }

  /** `frame` as this camera has it, if it flies. */
  over(frame: Frame): Frame {
    const pose = this.pose.value;
    if (!pose) return frame;
    return {
      ...frame,
      position: pose.position.toArray(),
      orientation: orientationOf(pose).toArray(),
      pan_deg: pose.pan_deg,
      tilt_deg: pose.tilt_deg,
      camera_roll_deg: pose.roll_deg,
      focal_length_mm: pose.focalMm,
      vertical_fov_deg: MathUtils.radToDeg(2 * Math.atan(frame.sensor_height_mm / 2 / pose.focalMm)),
    };
  }

  /** With no `motion`, it lets go of all. */
  hold(motion: Motion | undefined, down: boolean): void {
    this.advance(performance.now());
    if (!motion) this.held.clear();
    else if (down) this.held.add(motion);
    else this.held.delete(motion);
  }

  turn(panDeg: number, tiltDeg: number, zoom = 1, by = new Vector3()): void {
    const pose = this.pose.peek();
    if (!pose) return;
    this.pose.value = {
      ...pose,
      position: pose.position.clone().add(by),
      pan_deg: MathUtils.euclideanModulo(pose.pan_deg + panDeg + 180, 360) - 180,
      tilt_deg: MathUtils.clamp(pose.tilt_deg + tiltDeg, -89, 89),
      focalMm: zoom === 1 ? pose.focalMm : MathUtils.clamp(pose.focalMm * zoom, ...FOCAL_MM),
    };
  }

  /** Call once for each frame of the display. */
  advance(localMs: number): void {
    const pose = this.pose.peek();
    const stepS = (Math.max(localMs - this.lastMs, 0) / 1000) * (this.held.has("hurry") ? HURRY : 1);
    this.lastMs = Math.max(localMs, this.lastMs);
    if (!pose || this.held.size === 0) return;
    const way = (more: Motion, less: Motion) =>
      stepS * (Number(this.held.has(more)) - Number(this.held.has(less)));
    // It keeps its height unless told, as a dolly does.
    const by = new Vector3(way("right", "left"), way("up", "down"), way("back", "forward"))
      .multiplyScalar(METRES_A_SECOND)
      .applyQuaternion(orientationOf({ pan_deg: pose.pan_deg, tilt_deg: 0, roll_deg: 0 }));
    const [pan, tilt] = [way("pan right", "pan left"), way("tilt up", "tilt down")];
    this.turn(DEGREES_A_SECOND * pan, DEGREES_A_SECOND * tilt, 2 ** way("zoom in", "zoom out"), by);
  }

  /** Adds a point here, with this aim and lens, after the selected one. */
  addPoint(): void {
    const after = this.selection.last;
    void this.editor.change(`Set a point after point ${after}`, (draft) =>
      this.key(draft, draft.indexOf(addPoint(draft, after))),
    );
  }

  /** Brings the selected point here, or else the last. */
  replacePoint(): void {
    const index = this.selection.last;
    void this.editor.change(`Set point ${index} from the lens`, (draft) =>
      this.key(draft, index - (index % stride(draft.doc))),
    );
  }

  private key(draft: Draft, index: number): void {
    const pose = this.pose.peek();
    if (!pose) return;
    const { items, settings } = draft.doc;
    const placement = new Placement(settings);
    const { id } = draft.item(index);
    const { pan_deg, tilt_deg, roll_deg } = placement.keysFor(pose);
    // Pan keys do not wrap, so it takes the turn that is nearest to the key before.
    const beforeDeg =
      items
        .slice(0, index)
        .reverse()
        .find(({ values }) => values.pan_deg !== undefined)?.values.pan_deg ?? 0;
    const rolls = roll_deg !== 0 || items.some(({ values }) => values.roll_deg);
    movePoint(draft, index, placement.fromScene(pose.position));
    for (const path of ["aim", "lens.keep_size", "lens.focus_on_target"]) draft.set(OWN, path, undefined);
    for (const key of ["look_at", "orientation", "look_along"]) draft.set(id, key, undefined);
    draft.set(
      id,
      "pan_deg",
      Number((pan_deg + 360 * Math.round((beforeDeg - pan_deg) / 360)).toFixed(2)) + 0,
    );
    draft.set(id, "tilt_deg", tilt_deg);
    draft.set(id, "roll_deg", rolls ? roll_deg : undefined);
    draft.set(id, "focal_length_mm", Number(pose.focalMm.toFixed(1)));
    this.selection.id.value = id;
  }
}
