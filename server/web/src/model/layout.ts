import { effect, signal } from "@preact/signals";

export type Panel = "Edit" | "Review" | "Playback" | "Outputs" | "Stage" | "Cluster";

const matches = (query: string) => matchMedia(query).matches;
/** As in style/small.css. */
const isPhone = () => matches("(max-width: 700px), (max-height: 500px)");
const hasRoomForBoth = () => matches("(min-width: 1400px)");

/** Which parts of the page are shown. */
export class Layout {
  readonly views = signal<"Lens" | "Both" | "Orbit">(isPhone() ? "Lens" : "Both");
  readonly list = signal(false);
  readonly panel = signal<Panel | undefined>(undefined);
  /** A camera file that waits to be imported. */
  readonly importing = signal<File | undefined>(undefined);

  constructor() {
    effect(() => {
      if (this.list.value && !hasRoomForBoth()) this.panel.value = undefined;
    });
    effect(() => {
      if (this.panel.value && !hasRoomForBoth()) this.list.value = false;
    });
  }

  /** Something was chosen from the list. */
  chose(): void {
    if (!hasRoomForBoth()) this.list.value = false;
  }
}
