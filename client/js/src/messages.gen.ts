// Written by scripts/generate from proto/camrail/v1, which describes each field. Do not edit.
/** Digits, as a number would round them. */
export type Int64 = `${bigint}`;
export type Space = 'unspecified' | 'blender' | 'gltf' | 'unity' | 'unreal';
export type KeyStyle = 'unspecified' | 'eased' | 'steady' | 'travel';
export type Curve = 'unspecified' | 'catmull_rom' | 'hermite' | 'bezier' | 'quadratic_bezier' | 'natural' | 'bspline' | 'linear' | 'timed';
export type FrameKind = 'unspecified' | 'level' | 'rmf' | 'frenet';
export type Ease = 'unspecified' | 'linear' | 'ease_in' | 'ease_out' | 'ease_in_out' | 'smootherstep';
export type WarningKind = 'unspecified' | 'corner' | 'cusp' | 'reversal' | 'short_segment' | 'eased_keys' | 'shortened_shot';
export type PlaybackMode = 'unspecified' | 'paused' | 'pre_roll' | 'playing' | 'driven';
export type Loop = 'unspecified' | 'once' | 'loop' | 'ping_pong';
export type Quantity = 'unspecified' | 'speed_mps' | 'accel_mps2' | 'jerk_mps3' | 'turn_rate_dps';
export type NodeState = 'unspecified' | 'up' | 'down' | 'cut_off';
export type Code = 'ok' | 'cancelled' | 'unknown' | 'invalid_argument' | 'deadline_exceeded' | 'not_found' | 'already_exists' | 'permission_denied' | 'resource_exhausted' | 'failed_precondition' | 'aborted' | 'out_of_range' | 'unimplemented' | 'internal' | 'unavailable' | 'data_loss' | 'unauthenticated';
export type HouseSource = 'unspecified' | 'time_of_day' | 'ltc' | 'mtc';
export type HouseLock = 'unspecified' | 'internal' | 'locked' | 'freewheel' | 'stopped';
export type OutputTimecode = 'unspecified' | 'playback' | 'house';
export type StepKind = 'unspecified' | 'despike' | 'smooth' | 'trim' | 'retime' | 'fit_limits' | 'simplify';
export type TakeState = 'unspecified' | 'rolling' | 'complete' | 'cut_short';
export type Role = 'unspecified' | 'view' | 'control' | 'review';
export interface Acknowledge { subscription: Int64; tick: Int64; }
export interface AddNoteRequest { name: string; note?: Note; }
export interface AddOutputRequest { output?: Output; }
export interface Aim { look_at?: Vec3; look_ahead_m?: number; }
export interface Amendment { id: Int64; fields: string[]; from?: Values; to?: Values; after: Int64; before: Int64; }
export interface BackupRequest { offset: Int64; }
export interface BackupResponse { size_bytes: Int64; data: string; }
export interface Bank { gain?: number; max_deg?: number; smoothing_s?: number; speed_mps?: number; }
export interface BlendPeaks { shot: number; from_s: number; to_s: number; peaks: Peak[]; }
export interface Breach { quantity: Quantity; limit: number; from?: Place; to?: Place; value?: number; worst?: Place; }
export interface Bundle { sequence?: Sequence; revision: Int64; rails: BundledRail[]; }
export interface BundledRail { revision: Int64; rail?: Rail; }
export interface CancelRequest { playback: string; id: Int64; }
export interface Change { name: string; rail?: RailInfo; sequence?: SequenceInfo; deleted?: ChangeDeleted; set_revision?: Int64; note_count?: number; }
export interface ChangeDeleted {  }
export interface CheckRailRequest { rail: string; revision: Int64; }
export interface CheckRailResponse { revision: Int64; peaks: Peak[]; breaches: Breach[]; breach_count: number; shortest_duration_s?: number; blends: BlendPeaks[]; }
export interface CircleTakeRequest { playback: string; number: Int64; uncircle: boolean; }
export interface ClientId { number: Int64; name: string; address: string; }
export interface ClientMessage { id: Int64; sample?: SampleRequest; sample_batch?: SampleBatchRequest; sync_clock?: SyncClockRequest; drive?: DriveRequest; acknowledge?: Acknowledge; hello?: HelloRequest; put_rail?: PutRailRequest; get_rail?: GetRailRequest; list_rails?: ListRailsRequest; delete_rail?: DeleteRailRequest; flatten_rail?: FlattenRailRequest; export_bezier?: ExportBezierRequest; put_sequence?: PutSequenceRequest; get_sequence?: GetSequenceRequest; list_sequences?: ListSequencesRequest; delete_sequence?: DeleteSequenceRequest; create_playback?: CreatePlaybackRequest; get_playback?: GetPlaybackRequest; list_playbacks?: ListPlaybacksRequest; delete_playback?: DeletePlaybackRequest; command?: CommandRequest; cancel?: CancelRequest; take_control?: TakeControlRequest; release_control?: ReleaseControlRequest; watch_playback?: WatchPlaybackRequest; watch_frames?: WatchFramesRequest; unsubscribe?: UnsubscribeRequest; get_status?: GetStatusRequest; edit_rail?: EditRailRequest; check_rail?: CheckRailRequest; list_revisions?: ListRevisionsRequest; label_revision?: LabelRevisionRequest; revert?: RevertRequest; watch_rails?: WatchRailsRequest; preview_rail?: PreviewRailRequest; put_set?: PutSetRequest; get_set?: GetSetRequest; add_output?: AddOutputRequest; list_outputs?: ListOutputsRequest; remove_output?: RemoveOutputRequest; backup?: BackupRequest; put_all?: PutAllRequest; process_rail?: ProcessRailRequest; select?: SelectRequest; add_note?: AddNoteRequest; list_notes?: ListNotesRequest; remove_note?: RemoveNoteRequest; import_file?: ImportFileRequest; export_file?: ExportFileRequest; nudge?: NudgeRequest; get_house_time?: GetHouseTimeRequest; report_timecode?: ReportTimecodeRequest; list_takes?: ListTakesRequest; circle_take?: CircleTakeRequest; remove_take?: RemoveTakeRequest; read_take?: ReadTakeRequest; set_output?: SetOutputRequest; get_cluster?: GetClusterRequest; node_beat?: NodeMessage; watch_node?: NodeMessage; on_behalf?: ClientId; }
export interface ClientStatus { client?: ClientId; connected_ns: Int64; subscriptions: number; missed_frames: Int64; follower?: FollowerReport; }
export interface Closure { client?: ClientId; server_time_ns: Int64; cause?: Error; }
export interface Cluster { show: string; node: string; leader: string; nodes: Node[]; }
export interface Command { play?: CommandPlay; pause?: CommandPause; stop?: CommandStop; seek?: Playhead; step?: CommandStep; configure?: CommandConfigure; }
export interface CommandConfigure { set?: PlaybackSettings; reset: string[]; }
export interface CommandPause {  }
export interface CommandPlay { from_start: boolean; pre_roll_s: number; rate?: number; run_up_s: number; }
export interface CommandStep { frames: number; frame_rate?: FrameRate; }
export interface CommandStop {  }
export interface CommandRequest { playback: string; commands: Command[]; at_ns?: Int64; at_timecode: string; }
export interface CommandResponse { id: Int64; effective_ns: Int64; state?: PlaybackState; }
export interface CreatePlaybackRequest { name: string; source: string; }
export interface DeletePlaybackRequest { playback: string; }
export interface DeletePlaybackResponse {  }
export interface DeleteRailRequest { name: string; expected_revision?: Int64; }
export interface DeleteRailResponse {  }
export interface DeleteSequenceRequest { name: string; expected_revision?: Int64; }
export interface DeleteSequenceResponse {  }
export interface DriveRequest { playback: string; playhead?: Playhead; rate?: number; at_ns?: Int64; }
export interface DriveResponse {  }
export interface EditRailRequest { name: string; expected_revision?: Int64; edits: PointEdit[]; amendments: Amendment[]; key: Int64; }
export interface EditRailResponse { info?: RailInfo; sequence?: SequenceInfo; repeated: boolean; }
export interface Error { code: Code; reason: string; field: string; message: string; }
export interface ExportBezierRequest { rail: string; space: Space; revision: Int64; page_token: string; }
export interface ExportBezierResponse { control_points: Vec3[]; revision: Int64; space: Space; next_page_token: string; }
export interface ExportFileRequest { rail: string; revision: Int64; format: string; frame_rate?: FrameRate; start_timecode: string; space: Space; played?: PlaybackSettings; take: Int64; }
export interface ExportFileResponse { data: string; notes: string[]; }
export interface FlattenRailRequest { rail: string; tolerance_m: number; space: Space; revision: Int64; page_token: string; }
export interface FlattenRailResponse { vertices: PolylineVertex[]; revision: Int64; space: Space; next_page_token: string; }
export interface FocusPoint { focus_distance_m: number; count: number; }
export interface FollowerReport { playback: string; round_trip_ns: Int64; clock_uncertainty_ns: Int64; }
export interface Frame { rail: string; revision: Int64; distance_m: number; fraction: number; time_s: number; parameter: number; position?: Vec3; tangent?: Vec3; up?: Vec3; right?: Vec3; orientation?: Quaternion; bank_deg: number; roll_deg: number; curvature_per_m: number; speed_mps: number; derivative_length_m: number; space: Space; frame_number?: Int64; timecode: string; shot?: ShotPlace; tick?: Int64; server_time_ns?: Int64; cut?: Int64; pan_deg: number; tilt_deg: number; camera_roll_deg: number; focal_length_mm: number; focus_distance_m: number; f_stop: number; sensor_width_mm: number; sensor_height_mm: number; horizontal_fov_deg: number; vertical_fov_deg: number; }
export interface FrameEvent { frame?: Frame; missed_frames: Int64; }
export interface FrameRate { numerator?: number; denominator?: number; }
export interface GetClusterRequest {  }
export interface GetHouseTimeRequest {  }
export interface GetPlaybackRequest { playback: string; }
export interface GetRailRequest { name: string; revision: Int64; page_token: string; info_only: boolean; whole: boolean; outline: boolean; }
export interface GetRailResponse { rail?: Rail; info?: RailInfo; next_page_token: string; outline: OutlineEntry[]; }
export interface GetSequenceRequest { name: string; revision: Int64; outline: boolean; }
export interface GetSequenceResponse { sequence?: Sequence; info?: SequenceInfo; version?: SourceVersion; outline: OutlineEntry[]; }
export interface GetSetRequest { offset: Int64; whole: boolean; info_only: boolean; }
export interface GetSetResponse { info?: SetInfo; glb: string; }
export interface GetStatusRequest {  }
export interface GetStatusResponse { server_time_ns: Int64; started_ns: Int64; clients: ClientStatus[]; closures: Closure[]; outputs: OutputStatus[]; save_error: string; set_aside: SetAside[]; refused_files: RefusedFile[]; house_time?: HouseTime; cluster?: Cluster; }
export interface Glide { part: number; start_ns: Int64; glide_ns: Int64; from: number; speed: number; to: number; }
export interface HelloRequest { client_name: string; token: string; }
export interface HelloResponse { version: string; limits?: Limits; clock_id: Int64; client?: ClientId; role: Role; }
export interface HouseTime { source: HouseSource; lock: HouseLock; rate?: FrameRate; timecode: string; server_time_ns: Int64; frame_start_ns: Int64; speed: number; input: string; freewheel_s: number; jumps: Int64; ignored_frames: Int64; warning: string; }
export interface ImportFileRequest { file_name: string; data: string; space: string; frame_rate?: FrameRate; columns: string[]; object: string; simplify_m?: number; camera: string; animation: string; format: string; }
export interface ImportFileResponse { rail?: Rail; sequence?: Sequence; notes: string[]; }
export interface LabelRevisionRequest { name: string; revision: Int64; label: string; }
export interface Leg { start_ns: Int64; mode: PlaybackMode; time_s: number; rate: number; brake_ns: Int64; in_s: number; out_s: number; loop: Loop; cut: Int64; lap: Int64; frame_rate?: FrameRate; start_timecode: string; version: number; age_ns: Int64; nudge: Glide[]; run_up?: RunUp; }
export interface Lens { focal_length_mm?: number; focus_distance_m?: number; f_stop?: number; sensor_width_mm?: number; sensor_height_mm?: number; focus_on_target?: boolean; keep_size?: boolean; }
export interface Limits { message_bytes: Int64; points_per_rail: number; rails: number; rail_memory_bytes: Int64; playheads_per_request: number; connections: number; subscriptions_per_connection: number; outputs: number; json_bytes: Int64; coordinate_m: number; rate_hz: number; }
export interface ListNotesRequest { name: string; }
export interface ListNotesResponse { notes: Note[]; }
export interface ListOutputsRequest {  }
export interface ListOutputsResponse { outputs: OutputStatus[]; }
export interface ListPlaybacksRequest { page_token: string; }
export interface ListPlaybacksResponse { playbacks: PlaybackState[]; next_page_token: string; }
export interface ListRailsRequest { page_token: string; }
export interface ListRailsResponse { rails: RailInfo[]; next_page_token: string; }
export interface ListRevisionsRequest { name: string; page_token: string; }
export interface ListRevisionsResponse { revisions: Revision[]; deleted: boolean; next_page_token: string; }
export interface ListSequencesRequest { page_token: string; }
export interface ListSequencesResponse { sequences: SequenceInfo[]; next_page_token: string; }
export interface ListTakesRequest { playback: string; page_token: string; }
export interface ListTakesResponse { takes: Take[]; next_page_token: string; }
export interface Marker { name: string; time_s: number; distance_m: number; }
export interface MarkerCrossing { marker: string; time_s: number; server_time_ns: Int64; reverse: boolean; }
export interface MotionLimits { speed_mps?: number; accel_mps2?: number; turn_rate_dps?: number; }
export interface Nearest { position?: Vec3; hint_m?: number; }
export interface Node { name: string; state: NodeState; tcp: string; grpc: string; http: string; version: string; viewers_only: boolean; leader: boolean; has_quorum: boolean; sending: boolean; commit: Int64; lag_commits: Int64; lag_s: number; clock_error_ns: Int64; clients: number; fault: string; }
export interface NodeMessage { body: string; }
export interface Note { id: Int64; revision: Int64; time_s: number; timecode: string; text: string; author: string; written_unix_ms: Int64; }
export interface Nudge { pan_deg?: number; tilt_deg?: number; roll_deg?: number; offset_x_m?: number; offset_y_m?: number; offset_z_m?: number; zoom?: number; look_at?: Vec3; look_at_share?: number; }
export interface NudgeRequest { playback: string; nudge?: Nudge; clear: boolean; glide_s?: number; }
export interface NudgeResponse { effective_ns: Int64; }
export interface OutlineEntry { id: Int64; time_s: number; }
export interface Output { name: string; playback: string; destination: string; rate?: FrameRate; delay_frames?: number; delay_ms?: number; camera_id?: number; source_id: string; offset_m?: Vec3; yaw_deg: number; zoom: ZoomPoint[]; focus: FocusPoint[]; timecode: OutputTimecode; }
export interface OutputStatus { output?: Output; sent_frames: Int64; missed_frames: Int64; clamped_frames: Int64; warnings: string[]; sender: string; }
export interface Peak { quantity: Quantity; value: number; time_s: number; distance_m: number; unbounded_at: Place[]; unbounded_count: number; }
export interface Place { time_s: number; distance_m: number; }
export interface Placement { offset?: Vec3; yaw_deg?: number; scale?: number; tilt_deg?: number; roll_deg?: number; }
export interface PlaybackEvent { state?: PlaybackState; marker?: MarkerCrossing; }
export interface PlaybackSettings { rate?: number; in_s?: number; out_s?: number; loop: Loop; lead_s?: number; frame_rate?: FrameRate; start_timecode?: string; pinned_revision?: Int64; chase_timecode?: string; slate?: string; }
export interface PlaybackState { name: string; source: string; server_time_ns: Int64; mode: PlaybackMode; time_s: number; duration_s: number; settings?: PlaybackSettings; queue: QueuedCommand[]; controller?: ClientId; driver?: ClientId; legs: Leg[]; versions: SourceVersion[]; change: Int64; effective_ns: Int64; timecode: string; save_error: string; shuttle_rate?: number; nudge?: Nudge; take: Int64; recording: boolean; }
export interface Playhead { distance_m?: number; fraction?: number; time_s?: number; parameter?: number; frame_number?: Int64; timecode?: string; marker?: string; nearest?: Nearest; frame_rate?: FrameRate; start_timecode: string; }
export interface PlayheadAnswer { id: Int64; error?: Error; frame?: Frame; }
export interface PlayheadUpdate { rail: string; playhead?: Playhead; space: Space; revision: Int64; id: Int64; }
export interface Point { position?: Vec3; tangent?: Vec3; tangent_out?: Vec3; roll_deg?: number; time_s?: number; hold_s?: number; marker?: string; focal_length_mm?: number; focus_distance_m?: number; f_stop?: number; look_at?: Vec3; orientation?: Quaternion; pan_deg?: number; tilt_deg?: number; look_along?: boolean; }
export interface PointEdit { index: number; insert?: (Point | Vec3); replace?: (Point | Vec3); remove?: PointEditRemove; }
export interface PointEditRemove {  }
export interface PolylineVertex { position?: Vec3; distance_m: number; }
export interface PreviewRailRequest { rail?: Rail; edit?: EditRailRequest; playheads: Playhead[]; space: Space; }
export interface PreviewRailResponse { info?: RailInfo; frames: Frame[]; }
export interface ProcessRailRequest { rail: string; revision: Int64; steps?: ProcessSteps; name: string; expected_revision?: Int64; }
export interface ProcessRailResponse { info?: RailInfo; steps: StepReport[]; }
export interface ProcessSteps { despike: boolean; smooth_s?: number; in_s?: number; out_s?: number; speed?: number; duration_s?: number; fit_limits: boolean; simplify_m?: number; simplify_deg?: number; }
export interface PutAllRequest { rails: Rail[]; sequences: Sequence[]; skip_unchanged: boolean; }
export interface PutAllResponse { rails: RailInfo[]; sequences: SequenceInfo[]; unchanged: string[]; }
export interface PutRailRequest { rail?: Rail; expected_revision?: Int64; }
export interface PutRailResponse { info?: RailInfo; }
export interface PutSequenceRequest { sequence?: Sequence; expected_revision?: Int64; }
export interface PutSequenceResponse { info?: SequenceInfo; }
export interface PutSetRequest { glb: string; }
export type Quaternion = [x: number, y: number, z: number, w: number];
export interface QueuedCommand { id: Int64; effective_ns: Int64; description: string; client?: ClientId; at_timecode: string; }
export interface Rail { name?: string; title?: string; space?: Space; curve?: Curve; alpha?: number; tension?: number; closed?: boolean; points?: (Point | Vec3)[]; frame?: FrameKind; bank?: Bank; timing?: Timing; aim?: Aim; lens?: Lens; limits?: MotionLimits; placement?: Placement; keys?: KeyStyle; shake?: Shake; frame_rate?: FrameRate; start_timecode?: string; }
export interface RailEvent { change?: Change; }
export interface RailInfo { name: string; revision: Int64; title: string; space: Space; curve: Curve; closed: boolean; point_count: number; segment_count: number; length_m: number; duration_s: number; peak_bank_deg: number; warnings: Warning[]; markers: Marker[]; frame_rate?: FrameRate; start_timecode: string; }
export interface RailRevision { name: string; revision: Int64; held: boolean; }
export interface ReadTakeRequest { playback: string; number: Int64; rate?: FrameRate; space: Space; page_token: string; }
export interface ReadTakeResponse { take?: Take; frames: Frame[]; next_page_token: string; }
export interface RefusedFile { path: string; cause?: Error; }
export interface ReleaseControlRequest { playback: string; }
export interface RemoveNoteRequest { name: string; id: Int64; }
export interface RemoveNoteResponse {  }
export interface RemoveOutputRequest { name: string; }
export interface RemoveOutputResponse {  }
export interface RemoveTakeRequest { playback: string; number: Int64; }
export interface RemoveTakeResponse {  }
export interface ReportTimecodeRequest { source: HouseSource; input: string; timecode: string; rate?: FrameRate; at_ns: Int64; stopped: boolean; }
export interface RevertRequest { name: string; revision: Int64; expected_revision?: Int64; }
export interface Revision { revision: Int64; stored_unix_ms: Int64; label: string; pinned: boolean; size_bytes: Int64; }
export interface RunUp { rate: number; ramp_ns: Int64; end_ns: Int64; }
export interface SampleBatchRequest { rail: string; playheads: Playhead[]; space: Space; revision: Int64; }
export interface SampleBatchResponse { frames: Frame[]; }
export interface SampleRequest { rail: string; playhead?: Playhead; space: Space; revision: Int64; }
export interface SelectRequest { name: string; id: Int64; }
export interface SelectResponse { others: Selection[]; }
export interface Selection { client?: ClientId; id: Int64; }
export interface Sequence { name?: string; title?: string; space?: Space; shots?: Shot[]; }
export interface SequenceInfo { name: string; revision: Int64; title: string; space: Space; shot_count: number; duration_s: number; shot_starts_s: number[]; markers: Marker[]; warnings: Warning[]; }
export interface ServerMessage { id: Int64; error?: Error; sample?: Frame; sample_batch?: SampleBatchResponse; sync_clock?: SyncClockResponse; drive?: DriveResponse; hello?: HelloResponse; put_rail?: PutRailResponse; get_rail?: GetRailResponse; list_rails?: ListRailsResponse; delete_rail?: DeleteRailResponse; flatten_rail?: FlattenRailResponse; export_bezier?: ExportBezierResponse; put_sequence?: PutSequenceResponse; get_sequence?: GetSequenceResponse; list_sequences?: ListSequencesResponse; delete_sequence?: DeleteSequenceResponse; create_playback?: PlaybackState; get_playback?: PlaybackState; list_playbacks?: ListPlaybacksResponse; delete_playback?: DeletePlaybackResponse; command?: CommandResponse; cancel?: PlaybackState; take_control?: PlaybackState; release_control?: PlaybackState; unsubscribe?: UnsubscribeResponse; get_status?: GetStatusResponse; edit_rail?: EditRailResponse; check_rail?: CheckRailResponse; list_revisions?: ListRevisionsResponse; label_revision?: Revision; revert?: Change; preview_rail?: PreviewRailResponse; put_set?: SetInfo; get_set?: GetSetResponse; add_output?: OutputStatus; list_outputs?: ListOutputsResponse; remove_output?: RemoveOutputResponse; backup?: BackupResponse; put_all?: PutAllResponse; process_rail?: ProcessRailResponse; select?: SelectResponse; add_note?: Note; list_notes?: ListNotesResponse; remove_note?: RemoveNoteResponse; import_file?: ImportFileResponse; export_file?: ExportFileResponse; nudge?: NudgeResponse; get_house_time?: HouseTime; report_timecode?: HouseTime; list_takes?: ListTakesResponse; circle_take?: Take; remove_take?: RemoveTakeResponse; read_take?: ReadTakeResponse; set_output?: OutputStatus; get_cluster?: Cluster; node_beat?: NodeMessage; subscribed?: Subscribed; frame?: Frame; state?: PlaybackState; marker?: MarkerCrossing; change?: Change; news?: NodeMessage; ended?: Error; subscription: Int64; missed_frames: Int64; }
export interface SetAside { kind: string; name: string; revision: Int64; cause: string; }
export interface SetInfo { revision: Int64; size_bytes: Int64; }
export interface SetOutputRequest { output?: Output; fields: string[]; }
export interface Shake { seed?: number; position_m?: number; angle_deg?: number; frequency_hz?: number; }
export interface Shot { rail?: string; in_s?: number; out_s?: number; blend_s?: number; rate?: number; target?: string; target_offset?: Vec3; revision?: Int64; }
export interface ShotPlace { index: number; rail: string; revision: Int64; time_s: number; weight: number; }
export interface SourceVersion { revision: Int64; rails: RailRevision[]; }
export interface StepReport { step: StepKind; moved_m: number; turned_deg: number; point_count: number; duration_s: number; }
export interface Subscribed {  }
export interface SyncClockRequest { client_send_ns: Int64; follower?: FollowerReport; }
export interface SyncClockResponse { client_send_ns: Int64; server_receive_ns: Int64; server_send_ns: Int64; clock_id: Int64; }
export interface Take { number: Int64; slate: string; source: string; versions: SourceVersion[]; state: TakeState; circled: boolean; nudged: boolean; start_ns: Int64; end_ns: Int64; started_unix_ms: Int64; rate?: FrameRate; on_house_ticks: boolean; start_timecode: string; end_timecode: string; timecode_rate?: FrameRate; }
export interface TakeControlRequest { playback: string; takeover: boolean; }
export interface Timing { speed_mps?: number; duration_s?: number; ease?: Ease; ramp_in_s?: number; ramp_out_s?: number; }
export interface UnsubscribeRequest { subscription: Int64; }
export interface UnsubscribeResponse {  }
export interface Values { point?: (Point | Vec3); shot?: Shot; rail?: Rail; sequence?: Sequence; }
export type Vec3 = [x: number, y: number, z: number];
export interface Warning { kind: WarningKind; distance_m: number; message: string; }
export interface WatchFramesRequest { playback: string; rate?: FrameRate; space: Space; offset_s: number; offset_m: number; window: number; }
export interface WatchPlaybackRequest { playback: string; }
export interface WatchRailsRequest { name: string; notes: boolean; }
export interface ZoomPoint { focal_length_mm: number; count: number; }
export interface Calls {
  sample: { request: SampleRequest; answer: Frame };
  sample_batch: { request: SampleBatchRequest; answer: SampleBatchResponse };
  sync_clock: { request: SyncClockRequest; answer: SyncClockResponse };
  drive: { request: DriveRequest; answer: DriveResponse };
  acknowledge: { request: Acknowledge; answer: undefined };
  hello: { request: HelloRequest; answer: HelloResponse };
  put_rail: { request: PutRailRequest; answer: PutRailResponse };
  get_rail: { request: GetRailRequest; answer: GetRailResponse };
  list_rails: { request: ListRailsRequest; answer: ListRailsResponse };
  delete_rail: { request: DeleteRailRequest; answer: DeleteRailResponse };
  flatten_rail: { request: FlattenRailRequest; answer: FlattenRailResponse };
  export_bezier: { request: ExportBezierRequest; answer: ExportBezierResponse };
  put_sequence: { request: PutSequenceRequest; answer: PutSequenceResponse };
  get_sequence: { request: GetSequenceRequest; answer: GetSequenceResponse };
  list_sequences: { request: ListSequencesRequest; answer: ListSequencesResponse };
  delete_sequence: { request: DeleteSequenceRequest; answer: DeleteSequenceResponse };
  create_playback: { request: CreatePlaybackRequest; answer: PlaybackState };
  get_playback: { request: GetPlaybackRequest; answer: PlaybackState };
  list_playbacks: { request: ListPlaybacksRequest; answer: ListPlaybacksResponse };
  delete_playback: { request: DeletePlaybackRequest; answer: DeletePlaybackResponse };
  command: { request: CommandRequest; answer: CommandResponse };
  cancel: { request: CancelRequest; answer: PlaybackState };
  take_control: { request: TakeControlRequest; answer: PlaybackState };
  release_control: { request: ReleaseControlRequest; answer: PlaybackState };
  watch_playback: { request: WatchPlaybackRequest; answer: Int64 };
  watch_frames: { request: WatchFramesRequest; answer: Int64 };
  unsubscribe: { request: UnsubscribeRequest; answer: UnsubscribeResponse };
  get_status: { request: GetStatusRequest; answer: GetStatusResponse };
  edit_rail: { request: EditRailRequest; answer: EditRailResponse };
  check_rail: { request: CheckRailRequest; answer: CheckRailResponse };
  list_revisions: { request: ListRevisionsRequest; answer: ListRevisionsResponse };
  label_revision: { request: LabelRevisionRequest; answer: Revision };
  revert: { request: RevertRequest; answer: Change };
  watch_rails: { request: WatchRailsRequest; answer: Int64 };
  preview_rail: { request: PreviewRailRequest; answer: PreviewRailResponse };
  put_set: { request: PutSetRequest; answer: SetInfo };
  get_set: { request: GetSetRequest; answer: GetSetResponse };
  add_output: { request: AddOutputRequest; answer: OutputStatus };
  list_outputs: { request: ListOutputsRequest; answer: ListOutputsResponse };
  remove_output: { request: RemoveOutputRequest; answer: RemoveOutputResponse };
  backup: { request: BackupRequest; answer: BackupResponse };
  put_all: { request: PutAllRequest; answer: PutAllResponse };
  process_rail: { request: ProcessRailRequest; answer: ProcessRailResponse };
  select: { request: SelectRequest; answer: SelectResponse };
  add_note: { request: AddNoteRequest; answer: Note };
  list_notes: { request: ListNotesRequest; answer: ListNotesResponse };
  remove_note: { request: RemoveNoteRequest; answer: RemoveNoteResponse };
  import_file: { request: ImportFileRequest; answer: ImportFileResponse };
  export_file: { request: ExportFileRequest; answer: ExportFileResponse };
  nudge: { request: NudgeRequest; answer: NudgeResponse };
  get_house_time: { request: GetHouseTimeRequest; answer: HouseTime };
  report_timecode: { request: ReportTimecodeRequest; answer: HouseTime };
  list_takes: { request: ListTakesRequest; answer: ListTakesResponse };
  circle_take: { request: CircleTakeRequest; answer: Take };
  remove_take: { request: RemoveTakeRequest; answer: RemoveTakeResponse };
  read_take: { request: ReadTakeRequest; answer: ReadTakeResponse };
  set_output: { request: SetOutputRequest; answer: OutputStatus };
  get_cluster: { request: GetClusterRequest; answer: Cluster };
  node_beat: { request: NodeMessage; answer: NodeMessage };
  watch_node: { request: NodeMessage; answer: Int64 };
}
