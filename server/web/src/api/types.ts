// The parts of proto/camrail/v1 that the page uses, as the daemon writes them in JSON.

export type Vec3 = [number, number, number];
export type Quat = [number, number, number, number];
/** A 64-bit integer. */
export type Int64 = string;
export type Space = "blender" | "gltf" | "unity" | "unreal";

export interface Point {
  position: Vec3;
  tangent?: Vec3;
  tangent_out?: Vec3;
  time_s?: number;
  marker?: string;
}

/** Keys that are not listed here pass through every edit untouched. */
export interface Rail {
  name: string;
  space?: Space;
  curve?: string;
  keys?: string;
  closed?: boolean;
  /** A point with no keys is just its position. */
  points: (Point | Vec3)[];
  timing?: { duration_s?: number; ease?: string };
  placement?: { offset?: Vec3; yaw_deg?: number; scale?: number };
}

export type PointEdit = { index: number } & ({ insert: Point } | { replace: Point } | { remove: object });

export interface Marker {
  name: string;
  time_s: number;
}

export interface SourceInfo {
  name: string;
  revision: Int64;
  title: string;
  duration_s: number;
  markers: Marker[];
}

export interface RailInfo extends SourceInfo {
  length_m: number;
  segment_count: number;
  warnings: { message: string }[];
}

export interface SequenceInfo extends SourceInfo {
  shot_count: number;
  shot_starts_s: number[];
}

export interface Shot {
  rail: string;
  blend_s?: number;
}

export interface Frame {
  time_s: number;
  distance_m: number;
  position: Vec3;
  tangent: Vec3;
  up: Vec3;
  right: Vec3;
  orientation: Quat;
  bank_deg: number;
  speed_mps: number;
  pan_deg: number;
  tilt_deg: number;
  camera_roll_deg: number;
  focal_length_mm: number;
  focus_distance_m: number;
  f_stop: number;
  sensor_width_mm: number;
  sensor_height_mm: number;
  vertical_fov_deg: number;
  timecode: string;
  shot?: { index: number; rail: string; weight: number };
  tick?: Int64;
  server_time_ns?: Int64;
  cut?: Int64;
}

export type Playhead = { time_s: number } | { distance_m: number } | { parameter: number };

export interface ClientId {
  number: Int64;
  name: string;
  address: string;
}

export interface FrameRate {
  numerator: number;
  /** 0 stands for 1. */
  denominator: number;
}

export interface PlaybackSettings {
  rate?: number;
  in_s?: number;
  out_s?: number;
  loop?: string;
  frame_rate?: FrameRate;
  pinned_revision?: Int64;
}

export interface PlaybackState {
  name: string;
  source: string;
  mode: "paused" | "pre_roll" | "playing" | "driven";
  duration_s: number;
  settings: PlaybackSettings;
  controller?: ClientId;
  driver?: ClientId;
  save_error: string;
  effective_ns: Int64;
}

export interface Change {
  name: string;
  rail?: RailInfo;
  sequence?: SequenceInfo;
  deleted?: object;
  set_revision?: Int64;
}

export interface Output {
  name: string;
  playback: string;
  destination: string;
  rate: FrameRate;
  delay_frames?: number;
  delay_ms?: number;
  camera_id: number;
  source_id: string;
  offset_m?: Vec3;
  yaw_deg: number;
}

export interface OutputStatus {
  output: Output;
  sent_frames: Int64;
  missed_frames: Int64;
  clamped_frames: Int64;
  warnings: string[];
}

export interface ApiError {
  reason: string;
  field?: string;
  message: string;
}

export interface ClockAnswer {
  server_receive_ns: Int64;
  server_send_ns: Int64;
}

/** The answer to each request. */
export interface Answers {
  hello: { client: ClientId; role: "view" | "control" };
  sync_clock: ClockAnswer;
  list_rails: { rails: RailInfo[]; next_page_token: string };
  list_sequences: { sequences: SequenceInfo[]; next_page_token: string };
  list_playbacks: { playbacks: PlaybackState[]; next_page_token: string };
  get_rail: { rail: Rail; info: RailInfo };
  get_sequence: { sequence: { shots: Shot[] }; info: SequenceInfo };
  get_playback: PlaybackState;
  get_set: { info: { revision: Int64; size_bytes: Int64 } };
  put_rail: { info: RailInfo };
  edit_rail: { info: RailInfo };
  preview_rail: { info: RailInfo; frames: Frame[] };
  sample_batch: { frames: Frame[] };
  command: object;
  take_control: PlaybackState;
  release_control: PlaybackState;
  add_output: OutputStatus;
  list_outputs: { outputs: OutputStatus[] };
  remove_output: object;
  unsubscribe: object;
}

export interface ServerMessage extends Partial<Answers> {
  id: Int64;
  subscription: Int64;
  error?: ApiError;
  ended?: ApiError;
  frame?: Frame;
  state?: PlaybackState;
  change?: Change;
}
