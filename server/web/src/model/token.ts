import { signal } from "@preact/signals";
import { Refusal } from "../api/connection";
import { callHttp } from "../api/http";

const KEY = "camrail.token";
/** As the daemon's rule. A browser would refuse to put some other text in a header. */
const WELL_FORMED = /^[!-~]{16,512}$/;

/** A browser may be set to keep nothing. What it was to keep then lasts until the page is loaded again. */
export function stored<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** The token that this tab shows the daemon. */
export class Token {
  /** Empty if there is none. */
  readonly text = signal(stored(() => sessionStorage.getItem(KEY)) ?? "");

  /** Keeps `text` only if the daemon knows it, so a slip does not end a good connection. Else it rejects. */
  async offer(text: string, signal: AbortSignal): Promise<void> {
    if (!WELL_FORMED.test(text)) {
      throw new Error("A token is 16 to 512 letters, digits or ASCII signs, with no spaces.");
    }
    await callHttp("/v1/hello", text, { signal }).catch((error: unknown) => {
      const wrong = error instanceof Refusal && error.reason === "BAD_TOKEN";
      throw wrong ? new Error("That is not one of this daemon’s tokens.") : error;
    });
    signal.throwIfAborted();
    stored(() => sessionStorage.setItem(KEY, text));
    this.text.value = text;
  }

  /** Loads the page again, so that nothing which the token showed stays on it. */
  forget(): void {
    stored(() => sessionStorage.removeItem(KEY));
    location.reload();
  }
}
