/** The rate that frames are asked for at, and that timecode counts at if the playback has none. */
export const FRAMES_A_SECOND = 30;

const TICK_MS = 1000 / FRAMES_A_SECOND;
const STEP_MS = 25;
const LONGEST_MS = 1000;
const REMEMBERED_FRAMES = 5 * FRAMES_A_SECOND;
/** One hiccup is not worth a longer look ahead; a few are. */
const IGNORED_FRAMES = 3;

/** How far ahead to ask for frames, so that the next one is here before the display passes the last. */
export class LookAhead {
  offsetMs = 75;
  private delaysMs: number[] = [];

  /** Frames in flight or awaiting their acknowledgement, with room to spare. */
  get window(): number {
    return Math.ceil((2 * this.offsetMs) / TICK_MS) + 8;
  }

  /** Notes how long after its tick a frame came. True if the offset changed: it rises fast and falls late. */
  note(delayMs: number): boolean {
    this.delaysMs = [...this.delaysMs.slice(1 - REMEMBERED_FRAMES), delayMs];
    const usualWorstMs = [...this.delaysMs].sort((a, b) => b - a)[IGNORED_FRAMES] ?? 0;
    const neededMs = Math.max(usualWorstMs, 0) + 1.5 * TICK_MS;
    const wantedMs = Math.min(Math.ceil(neededMs / STEP_MS) * STEP_MS, LONGEST_MS);
    const settled = this.delaysMs.length === REMEMBERED_FRAMES;
    if (wantedMs <= this.offsetMs && !(settled && wantedMs < 0.7 * this.offsetMs)) return false;
    this.offsetMs = wantedMs;
    return true;
  }
}
