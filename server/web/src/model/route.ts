import { computed, effect, signal } from "@preact/signals-core";
import { isRail, type Library } from "./library";

export function linkTo(rail: string, playback = rail): string {
  return `#${new URLSearchParams({ rail, playback }).toString()}`;
}

/** Which source and playback the page's address names. */
export class Route {
  private readonly hash = signal(location.hash);
  private readonly named = computed(() => new URLSearchParams(this.hash.value.slice(1)));

  readonly source = computed(() => this.named.value.get("rail") || undefined);
  readonly playback = computed(() => this.named.value.get("playback") || this.source.value);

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

  /** Changes the address without adding to the browser's history. */
  correct(source: string, playback: string): void {
    history.replaceState(null, "", linkTo(source, playback));
    this.hash.value = location.hash;
  }
}
