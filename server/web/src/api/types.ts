// The schema's generated types, narrowed where the daemon always fills a field.
import type * as schema from "../../../../client/js/src/messages.gen";

export type {
  ClientId,
  Cluster,
  FrameRate,
  HouseTime,
  Int64,
  Loop,
  Node as ClusterNode,
  Note,
  Nudge,
  Point,
  Quaternion as Quat,
  Rail,
  RailInfo,
  Revision,
  Role,
  Selection,
  Sequence,
  SequenceInfo,
  Shot,
  Space,
  Take,
  Vec3,
  Change,
  Playhead,
  Error as ApiError,
  SyncClockResponse as ClockAnswer,
} from "../../../../client/js/src/messages.gen";

type Given<T, K extends keyof T> = T & Required<Pick<T, K>>;

export type Frame = Given<schema.Frame, "position" | "tangent" | "up" | "right" | "orientation">;
export type PlaybackState = Given<schema.PlaybackState, "settings">;
export type OutputStatus = schema.OutputStatus & { output: Given<schema.Output, "rate"> };
export type Breach = Given<schema.Breach, "from" | "to">;

/** As a request may have it: with any field left out, and a frame rate as it is spoken. */
export type Loose<T> = T extends schema.FrameRate
  ? T | number | string
  : T extends unknown[]
    ? { [K in keyof T]: Loose<T[K]> }
    : T extends object
      ? { [K in keyof T]?: Loose<T[K]> }
      : T;

export type Command = Loose<schema.Command>;
export type Kind = keyof schema.Calls;
export type Request<K extends Kind> = Loose<schema.Calls[K]["request"]>;

interface Narrowed {
  sample: Frame;
  sample_batch: { frames: Frame[] };
  preview_rail: { info: schema.RailInfo; frames: Frame[] };
  get_rail: Given<schema.GetRailResponse, "info">;
  get_sequence: Given<schema.GetSequenceResponse, "info" | "sequence" | "version">;
  get_set: Given<schema.GetSetResponse, "info">;
  check_rail: { breaches: Breach[]; breach_count: number };
  list_outputs: { outputs: OutputStatus[] };
  list_playbacks: { playbacks: PlaybackState[]; next_page_token: string };
}

export type Answer<K extends Kind> = K extends keyof Narrowed ? Narrowed[K] : schema.Calls[K]["answer"];
export type ServerMessage = schema.ServerMessage & { frame?: Frame; state?: PlaybackState };
