import { computed, effect, signal } from "@preact/signals";
import type { Int64 } from "../api/types";
import { isRail, type Library } from "./library";

/** Either of these has the page watch alone. */
export interface Moment {
  t?: number;
  revision?: Int64 | "latest";
}

export function linkTo(rail: string, playback = rail, { t, revision }: Moment = {}): string {
  const moment = {
    ...(revision && { revision }),
    ...(t !== undefined && { t: String(Number(t.toFixed(9))) }),
  };
  return `#${new URLSearchParams({ rail, playback, ...moment }).toString()}`;
}

/** What the page's address names. */
export class Route {
  private readonly hash = signal(location.hash);
  private readonly named = computed(() => new URLSearchParams(this.hash.value.slice(1)));

  readonly source = computed(() => this.named.value.get("rail") || undefined);
  readonly playback = computed(() => this.named.value.get("playback") || this.source.value);
  readonly revision = computed(
    () => /^([1-9]\d{0,17}|latest)$/.exec(this.named.value.get("revision") ?? "")?.[0] as Moment["revision"],
  );
  readonly timeS = computed(() => {
    const timeS = Number(this.named.value.get("t") ?? NaN);
    return Number.isFinite(timeS) ? Math.max(timeS, 0) : undefined;
  });

  constructor(library: Library) {
    addEventListener("hashchange", () => (this.hash.value = location.hash));
    effect(() => {
      if (this.playback.value !== undefined || !library.entries.value) return;
      const playing = library.playbacks.value.find(({ mode }) => mode === "playing");
      const first = [...library.entries.value.values()].find(isRail);
      if (playing) this.correct(playing.source, playing.name);
      else if (first) this.correct(first.name, first.name);
    });
  }

  /** To a moment of what is open. */
  link(moment: Moment): string {
    return linkTo(this.source.value ?? "", this.playback.value, moment);
  }

  /** Changes the address without adding to the browser's history. */
  correct(
    source: string,
    playback: string,
    moment: Moment = { t: this.timeS.peek(), revision: this.revision.peek() },
  ): void {
    history.replaceState(null, "", linkTo(source, playback, moment));
    this.hash.value = location.hash;
  }

  /** The same, to a moment of what is open. */
  show(moment: Moment): void {
    this.correct(this.source.peek() ?? "", this.playback.peek() ?? "", moment);
  }
}
