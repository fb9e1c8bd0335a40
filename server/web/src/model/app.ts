import { computed, effect } from "@preact/signals-core";
import { Connection } from "../api/connection";
import { Follower } from "../sync/follower";
import { Drag } from "./drag";
import { Editor } from "./editor";
import { Library } from "./library";
import { Outputs } from "./outputs";
import { Route } from "./route";
import { SharedSet } from "./shared_set";
import { Source } from "./source";
import { Token } from "./token";
import { Transport } from "./transport";

export type App = ReturnType<typeof createApp>;

/** Everything that the page knows, with nothing of how it looks. */
export function createApp(clientName: string) {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  const token = new Token();
  const connection = new Connection(`${scheme}://${location.host}/v1/connect`, clientName, token.text);
  const library = new Library(connection);
  const route = new Route(library);
  const follower = new Follower(connection, route.playback);
  // Where a link's two names disagree, the playback decides.
  effect(() => {
    const state = follower.state.value;
    if (!state || state.name !== route.playback.value) return;
    if (state.source !== route.source.value) route.correct(state.source, state.name);
  });
  const source = new Source(connection, library, route.source);
  const editor = new Editor(connection, source);
  const drag = new Drag(connection, source, editor, follower);
  const transport = new Transport(connection, follower, source);
  const set = new SharedSet(connection, token, library);
  const outputs = new Outputs(connection);
  /** What both views show: the playback's camera, or a draft's while the playback stands still. */
  const camera = computed(() => {
    const draft = follower.state.value?.mode === "paused" ? source.track.value?.draft : undefined;
    return source.entry.value && (draft ?? follower.frame.value);
  });
  return {
    token,
    connection,
    library,
    route,
    follower,
    source,
    editor,
    drag,
    transport,
    set,
    outputs,
    camera,
  };
}
