import { Box3, Color, Group, Sphere, Vector3 } from "three";
import type { Breach, Frame } from "../api/types";
import type { Grip } from "../model/grips";
import { cutsBetween, topSpeed, type Track } from "../model/track";
import { Strokes, type Stroke } from "./strokes";

/** From rest to the top speed. The legend's gradient in style/views.css has the same stops. */
const SLOW = new Color(0x5b7cfa);
const MIDDLING = new Color(0x3fd0c0);
const FAST = new Color(0xffc857);
const TIE = new Color(0xe8ecf2);
const UP = new Color(0x8fe388);
const BREACH = new Color(0xff4d3d);
const PLUMB = new Color(0x9aa6b8);

function speedColor(share: number): Color {
  return share < 0.5 ? SLOW.clone().lerp(MIDDLING, 2 * share) : MIDDLING.clone().lerp(FAST, 2 * share - 1);
}

const place = (frame: Frame) => new Vector3(...frame.position);
const onFloor = (point: Vector3) => point.clone().setY(0);

function boundsOf(track: Track): Sphere {
  return new Box3().setFromPoints(track.path.map(place)).getBoundingSphere(new Sphere());
}

/** The path coloured by speed, or red past a limit, its outline on the floor, and the banked frame at each tick. */
export class RailDrawing extends Group {
  private readonly path = new Strokes(4);
  private readonly ties = new Strokes(1.25);
  private readonly plumbs = new Strokes(1, 0.28);
  private readonly hull = new Strokes(1, 0.5);

  constructor() {
    super();
    this.add(this.path, this.ties, this.plumbs, this.hull);
  }

  show(track: Track | undefined, breaches: Breach[]): void {
    this.visible = track !== undefined;
    if (!track) return;
    const top = topSpeed(track) || 1;
    const path = track.path.flatMap((frame, i): Stroke[] => {
      const next = track.path[i + 1];
      if (!next || cutsBetween(frame, next)) return [];
      const breached = breaches.some(
        ({ from, to }) => from.time_s <= next.time_s && to.time_s >= frame.time_s,
      );
      const color = breached ? BREACH : speedColor((frame.speed_mps + next.speed_mps) / 2 / top);
      return [[place(frame), place(next), color]];
    });
    const size = 0.03 * boundsOf(track).radius;
    this.path.set(path);
    this.ties.set(
      track.ticks.flatMap((frame): Stroke[] => {
        const along = (axis: "right" | "up", length: number) =>
          place(frame).addScaledVector(new Vector3(...frame[axis]), length);
        return [
          [along("right", -size), along("right", size), TIE],
          [place(frame), along("up", size), UP],
        ];
      }),
    );
    this.plumbs.set([
      ...path.map(([from, to]): Stroke => [onFloor(from), onFloor(to), PLUMB]),
      ...track.ticks.map((frame): Stroke => [place(frame), onFloor(place(frame)), PLUMB]),
    ]);
  }

  showTies(grips: Grip[]): void {
    this.hull.set(grips.flatMap(({ at, tiedTo }): Stroke[] => (tiedTo ? [[tiedTo, at, PLUMB]] : [])));
  }
}
