import { signal } from "@preact/signals";
import { Refusal, UNSENT } from "./connection";
import type { Answer, ApiError, Kind, Request } from "./types";

/** Where requests go: in a cluster, to the node that the page has moved to. */
export const httpOrigin = signal("");

/** A request to the daemon's HTTP door. `token` may be empty. Rejects with a `Refusal`. */
export async function callHttp(path: string, token: string, init: RequestInit = {}): Promise<Response> {
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const response = await fetch(httpOrigin.peek() + path, { cache: "no-store", headers, ...init }).catch(
    () => {
      throw new Refusal(UNSENT);
    },
  );
  if (!response.ok) throw new Refusal((await response.json()) as ApiError);
  return response;
}

/** For a slow call, which on the WebSocket would hold up the commands behind it. */
export async function callAside<K extends Kind>(
  kind: K,
  body: Request<K>,
  token: string,
  signal?: AbortSignal,
): Promise<Answer<K>> {
  const response = await callHttp(`/v1/calls/${kind}`, token, {
    method: "POST",
    body: JSON.stringify(body),
    signal,
  });
  return (await response.json()) as Answer<K>;
}
