import { Vector3 } from "three";
import type { Int64 } from "../api/types";
import { stride, type Doc } from "./document";
import type { Editor } from "./editor";
import { reportAs } from "./notices";
import { Placement } from "./placement";
import type { Selection } from "./selection";
import type { Solo } from "./solo";
import { addCarrier, moveKeys, type Lane } from "./timing_edits";

/** Keys sit on points. So one that is dragged in time goes to the point that is there, or else gets its own. */
export class KeyMoves {
  /** The points that this page added only to carry keys. They go when their keys do. */
  private readonly carriers = new Set<Int64>();

  constructor(
    private readonly editor: Editor,
    private readonly selection: Selection,
    private readonly solo: Solo,
  ) {}

  /** A point that the camera reaches within `snapS` of `timeS` takes the keys. On a Bezier rail, the nearest does. */
  async move(doc: Doc, lane: Lane, from: Int64, timeS: number, snapS: number): Promise<void> {
    const label = `Move the ${lane.toLowerCase()} key to ${timeS} s`;
    const step = stride(doc);
    const away = (item: { timeS: number }) => Math.abs(item.timeS - timeS);
    const others = doc.items.filter(({ id }, index) => index % step === 0 && (step > 1 || id !== from));
    const nearest = others.reduce<(typeof others)[number] | undefined>(
      (best, item) => (best && away(best) <= away(item) ? best : item),
      undefined,
    );
    const taker = nearest && (step > 1 || away(nearest) <= snapS) ? nearest.id : undefined;
    const frames = taker ? [] : await this.solo.sample([timeS]).catch(reportAs(label));
    const place = frames?.[0] && new Placement(doc.settings).fromScene(new Vector3(...frames[0].position));
    await this.editor.change(
      label,
      (draft) => {
        const to = taker ?? (place && addCarrier(draft, timeS, place));
        if (!to || to === from) return;
        if (!taker) this.carriers.add(to);
        moveKeys(draft, lane, from, to);
        const left = Object.entries(draft.valuesOf(from)).filter(([, value]) => value !== undefined);
        if (this.carriers.has(from) && left.every(([key]) => key === "position" || key === "time_s"))
          draft.remove(draft.indexOf(from));
        this.selection.id.value = to;
      },
      doc,
    );
  }
}
