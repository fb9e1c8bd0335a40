# Written by scripts/generate from proto/camrail/v1, which describes each field. Do not edit.
# flake8: noqa
"""The API's messages. Bytes are base64."""

import abc
import typing

Space = typing.Literal['unspecified', 'blender', 'gltf', 'unity', 'unreal']
KeyStyle = typing.Literal['unspecified', 'eased', 'steady', 'travel']
Curve = typing.Literal['unspecified', 'catmull_rom', 'hermite', 'bezier', 'quadratic_bezier', 'natural', 'bspline', 'linear', 'timed']
FrameKind = typing.Literal['unspecified', 'level', 'rmf', 'frenet']
Ease = typing.Literal['unspecified', 'linear', 'ease_in', 'ease_out', 'ease_in_out', 'smootherstep']
WarningKind = typing.Literal['unspecified', 'corner', 'cusp', 'reversal', 'short_segment', 'eased_keys', 'shortened_shot']
PlaybackMode = typing.Literal['unspecified', 'paused', 'pre_roll', 'playing', 'driven']
Loop = typing.Literal['unspecified', 'once', 'loop', 'ping_pong']
Quantity = typing.Literal['unspecified', 'speed_mps', 'accel_mps2', 'jerk_mps3', 'turn_rate_dps']
NodeState = typing.Literal['unspecified', 'up', 'down', 'cut_off']
Code = typing.Literal['ok', 'cancelled', 'unknown', 'invalid_argument', 'deadline_exceeded', 'not_found', 'already_exists', 'permission_denied', 'resource_exhausted', 'failed_precondition', 'aborted', 'out_of_range', 'unimplemented', 'internal', 'unavailable', 'data_loss', 'unauthenticated']
HouseSource = typing.Literal['unspecified', 'time_of_day', 'ltc', 'mtc']
HouseLock = typing.Literal['unspecified', 'internal', 'locked', 'freewheel', 'stopped']
OutputTimecode = typing.Literal['unspecified', 'playback', 'house']
StepKind = typing.Literal['unspecified', 'despike', 'smooth', 'trim', 'retime', 'fit_limits', 'simplify']
TakeState = typing.Literal['unspecified', 'rolling', 'complete', 'cut_short']
Role = typing.Literal['unspecified', 'view', 'control', 'review']
Acknowledge = typing.TypedDict('Acknowledge', {'subscription': 'int', 'tick': 'int'}, total=False)
AddNoteRequest = typing.TypedDict('AddNoteRequest', {'name': 'str', 'note': 'Note'}, total=False)
AddOutputRequest = typing.TypedDict('AddOutputRequest', {'output': 'Output'}, total=False)
Aim = typing.TypedDict('Aim', {'look_at': 'Vec3', 'look_ahead_m': 'float'}, total=False)
Amendment = typing.TypedDict('Amendment', {'id': 'int', 'fields': 'typing.Sequence[str]', 'from': 'Values', 'to': 'Values', 'after': 'int', 'before': 'int'}, total=False)
BackupRequest = typing.TypedDict('BackupRequest', {'offset': 'int'}, total=False)
BackupResponse = typing.TypedDict('BackupResponse', {'size_bytes': 'int', 'data': 'str'}, total=False)
Bank = typing.TypedDict('Bank', {'gain': 'float', 'max_deg': 'float', 'smoothing_s': 'float', 'speed_mps': 'float'}, total=False)
BlendPeaks = typing.TypedDict('BlendPeaks', {'shot': 'int', 'from_s': 'float', 'to_s': 'float', 'peaks': 'typing.Sequence[Peak]'}, total=False)
Breach = typing.TypedDict('Breach', {'quantity': 'Quantity', 'limit': 'float', 'from': 'Place', 'to': 'Place', 'value': 'float', 'worst': 'Place'}, total=False)
Bundle = typing.TypedDict('Bundle', {'sequence': 'Sequence', 'revision': 'int', 'rails': 'typing.Sequence[BundledRail]'}, total=False)
BundledRail = typing.TypedDict('BundledRail', {'revision': 'int', 'rail': 'Rail'}, total=False)
CancelRequest = typing.TypedDict('CancelRequest', {'playback': 'str', 'id': 'int'}, total=False)
Change = typing.TypedDict('Change', {'name': 'str', 'rail': 'RailInfo', 'sequence': 'SequenceInfo', 'deleted': 'ChangeDeleted', 'set_revision': 'int', 'note_count': 'int'}, total=False)
ChangeDeleted = typing.TypedDict('ChangeDeleted', {}, total=False)
CheckRailRequest = typing.TypedDict('CheckRailRequest', {'rail': 'str', 'revision': 'int'}, total=False)
CheckRailResponse = typing.TypedDict('CheckRailResponse', {'revision': 'int', 'peaks': 'typing.Sequence[Peak]', 'breaches': 'typing.Sequence[Breach]', 'breach_count': 'int', 'shortest_duration_s': 'float', 'blends': 'typing.Sequence[BlendPeaks]'}, total=False)
CircleTakeRequest = typing.TypedDict('CircleTakeRequest', {'playback': 'str', 'number': 'int', 'uncircle': 'bool'}, total=False)
ClientId = typing.TypedDict('ClientId', {'number': 'int', 'name': 'str', 'address': 'str'}, total=False)
ClientMessage = typing.TypedDict('ClientMessage', {'id': 'int', 'sample': 'SampleRequest', 'sample_batch': 'SampleBatchRequest', 'sync_clock': 'SyncClockRequest', 'drive': 'DriveRequest', 'acknowledge': 'Acknowledge', 'hello': 'HelloRequest', 'put_rail': 'PutRailRequest', 'get_rail': 'GetRailRequest', 'list_rails': 'ListRailsRequest', 'delete_rail': 'DeleteRailRequest', 'flatten_rail': 'FlattenRailRequest', 'export_bezier': 'ExportBezierRequest', 'put_sequence': 'PutSequenceRequest', 'get_sequence': 'GetSequenceRequest', 'list_sequences': 'ListSequencesRequest', 'delete_sequence': 'DeleteSequenceRequest', 'create_playback': 'CreatePlaybackRequest', 'get_playback': 'GetPlaybackRequest', 'list_playbacks': 'ListPlaybacksRequest', 'delete_playback': 'DeletePlaybackRequest', 'command': 'CommandRequest', 'cancel': 'CancelRequest', 'take_control': 'TakeControlRequest', 'release_control': 'ReleaseControlRequest', 'watch_playback': 'WatchPlaybackRequest', 'watch_frames': 'WatchFramesRequest', 'unsubscribe': 'UnsubscribeRequest', 'get_status': 'GetStatusRequest', 'edit_rail': 'EditRailRequest', 'check_rail': 'CheckRailRequest', 'list_revisions': 'ListRevisionsRequest', 'label_revision': 'LabelRevisionRequest', 'revert': 'RevertRequest', 'watch_rails': 'WatchRailsRequest', 'preview_rail': 'PreviewRailRequest', 'put_set': 'PutSetRequest', 'get_set': 'GetSetRequest', 'add_output': 'AddOutputRequest', 'list_outputs': 'ListOutputsRequest', 'remove_output': 'RemoveOutputRequest', 'backup': 'BackupRequest', 'put_all': 'PutAllRequest', 'process_rail': 'ProcessRailRequest', 'select': 'SelectRequest', 'add_note': 'AddNoteRequest', 'list_notes': 'ListNotesRequest', 'remove_note': 'RemoveNoteRequest', 'import_file': 'ImportFileRequest', 'export_file': 'ExportFileRequest', 'nudge': 'NudgeRequest', 'get_house_time': 'GetHouseTimeRequest', 'report_timecode': 'ReportTimecodeRequest', 'list_takes': 'ListTakesRequest', 'circle_take': 'CircleTakeRequest', 'remove_take': 'RemoveTakeRequest', 'read_take': 'ReadTakeRequest', 'set_output': 'SetOutputRequest', 'get_cluster': 'GetClusterRequest', 'node_beat': 'NodeMessage', 'watch_node': 'NodeMessage', 'on_behalf': 'ClientId'}, total=False)
ClientStatus = typing.TypedDict('ClientStatus', {'client': 'ClientId', 'connected_ns': 'int', 'subscriptions': 'int', 'missed_frames': 'int', 'follower': 'FollowerReport'}, total=False)
Closure = typing.TypedDict('Closure', {'client': 'ClientId', 'server_time_ns': 'int', 'cause': 'Error'}, total=False)
Cluster = typing.TypedDict('Cluster', {'show': 'str', 'node': 'str', 'leader': 'str', 'nodes': 'typing.Sequence[Node]'}, total=False)
Command = typing.TypedDict('Command', {'play': 'CommandPlay', 'pause': 'CommandPause', 'stop': 'CommandStop', 'seek': 'Playhead', 'step': 'CommandStep', 'configure': 'CommandConfigure'}, total=False)
CommandConfigure = typing.TypedDict('CommandConfigure', {'set': 'PlaybackSettings', 'reset': 'typing.Sequence[str]'}, total=False)
CommandPause = typing.TypedDict('CommandPause', {}, total=False)
CommandPlay = typing.TypedDict('CommandPlay', {'from_start': 'bool', 'pre_roll_s': 'float', 'rate': 'float', 'run_up_s': 'float'}, total=False)
CommandStep = typing.TypedDict('CommandStep', {'frames': 'int', 'frame_rate': 'typing.Union[FrameRate, float, str]'}, total=False)
CommandStop = typing.TypedDict('CommandStop', {}, total=False)
CommandRequest = typing.TypedDict('CommandRequest', {'playback': 'str', 'commands': 'typing.Sequence[Command]', 'at_ns': 'int', 'at_timecode': 'str'}, total=False)
CommandResponse = typing.TypedDict('CommandResponse', {'id': 'int', 'effective_ns': 'int', 'state': 'PlaybackState'}, total=False)
CreatePlaybackRequest = typing.TypedDict('CreatePlaybackRequest', {'name': 'str', 'source': 'str'}, total=False)
DeletePlaybackRequest = typing.TypedDict('DeletePlaybackRequest', {'playback': 'str'}, total=False)
DeletePlaybackResponse = typing.TypedDict('DeletePlaybackResponse', {}, total=False)
DeleteRailRequest = typing.TypedDict('DeleteRailRequest', {'name': 'str', 'expected_revision': 'int'}, total=False)
DeleteRailResponse = typing.TypedDict('DeleteRailResponse', {}, total=False)
DeleteSequenceRequest = typing.TypedDict('DeleteSequenceRequest', {'name': 'str', 'expected_revision': 'int'}, total=False)
DeleteSequenceResponse = typing.TypedDict('DeleteSequenceResponse', {}, total=False)
DriveRequest = typing.TypedDict('DriveRequest', {'playback': 'str', 'playhead': 'Playhead', 'rate': 'float', 'at_ns': 'int'}, total=False)
DriveResponse = typing.TypedDict('DriveResponse', {}, total=False)
EditRailRequest = typing.TypedDict('EditRailRequest', {'name': 'str', 'expected_revision': 'int', 'edits': 'typing.Sequence[PointEdit]', 'amendments': 'typing.Sequence[Amendment]', 'key': 'int'}, total=False)
EditRailResponse = typing.TypedDict('EditRailResponse', {'info': 'RailInfo', 'sequence': 'SequenceInfo', 'repeated': 'bool'}, total=False)
Error = typing.TypedDict('Error', {'code': 'Code', 'reason': 'str', 'field': 'str', 'message': 'str'}, total=False)
ExportBezierRequest = typing.TypedDict('ExportBezierRequest', {'rail': 'str', 'space': 'Space', 'revision': 'int', 'page_token': 'str'}, total=False)
ExportBezierResponse = typing.TypedDict('ExportBezierResponse', {'control_points': 'typing.Sequence[Vec3]', 'revision': 'int', 'space': 'Space', 'next_page_token': 'str'}, total=False)
ExportFileRequest = typing.TypedDict('ExportFileRequest', {'rail': 'str', 'revision': 'int', 'format': 'str', 'frame_rate': 'typing.Union[FrameRate, float, str]', 'start_timecode': 'str', 'space': 'Space', 'played': 'PlaybackSettings', 'take': 'int'}, total=False)
ExportFileResponse = typing.TypedDict('ExportFileResponse', {'data': 'str', 'notes': 'typing.Sequence[str]'}, total=False)
FlattenRailRequest = typing.TypedDict('FlattenRailRequest', {'rail': 'str', 'tolerance_m': 'float', 'space': 'Space', 'revision': 'int', 'page_token': 'str'}, total=False)
FlattenRailResponse = typing.TypedDict('FlattenRailResponse', {'vertices': 'typing.Sequence[PolylineVertex]', 'revision': 'int', 'space': 'Space', 'next_page_token': 'str'}, total=False)
FocusPoint = typing.TypedDict('FocusPoint', {'focus_distance_m': 'float', 'count': 'int'}, total=False)
FollowerReport = typing.TypedDict('FollowerReport', {'playback': 'str', 'round_trip_ns': 'int', 'clock_uncertainty_ns': 'int'}, total=False)
Frame = typing.TypedDict('Frame', {'rail': 'str', 'revision': 'int', 'distance_m': 'float', 'fraction': 'float', 'time_s': 'float', 'parameter': 'float', 'position': 'Vec3', 'tangent': 'Vec3', 'up': 'Vec3', 'right': 'Vec3', 'orientation': 'Quaternion', 'bank_deg': 'float', 'roll_deg': 'float', 'curvature_per_m': 'float', 'speed_mps': 'float', 'derivative_length_m': 'float', 'space': 'Space', 'frame_number': 'int', 'timecode': 'str', 'shot': 'ShotPlace', 'tick': 'int', 'server_time_ns': 'int', 'cut': 'int', 'pan_deg': 'float', 'tilt_deg': 'float', 'camera_roll_deg': 'float', 'focal_length_mm': 'float', 'focus_distance_m': 'float', 'f_stop': 'float', 'sensor_width_mm': 'float', 'sensor_height_mm': 'float', 'horizontal_fov_deg': 'float', 'vertical_fov_deg': 'float'}, total=False)
FrameEvent = typing.TypedDict('FrameEvent', {'frame': 'Frame', 'missed_frames': 'int'}, total=False)
FrameRate = typing.TypedDict('FrameRate', {'numerator': 'int', 'denominator': 'int'}, total=False)
GetClusterRequest = typing.TypedDict('GetClusterRequest', {}, total=False)
GetHouseTimeRequest = typing.TypedDict('GetHouseTimeRequest', {}, total=False)
GetPlaybackRequest = typing.TypedDict('GetPlaybackRequest', {'playback': 'str'}, total=False)
GetRailRequest = typing.TypedDict('GetRailRequest', {'name': 'str', 'revision': 'int', 'page_token': 'str', 'info_only': 'bool', 'whole': 'bool', 'outline': 'bool'}, total=False)
GetRailResponse = typing.TypedDict('GetRailResponse', {'rail': 'Rail', 'info': 'RailInfo', 'next_page_token': 'str', 'outline': 'typing.Sequence[OutlineEntry]'}, total=False)
GetSequenceRequest = typing.TypedDict('GetSequenceRequest', {'name': 'str', 'revision': 'int', 'outline': 'bool'}, total=False)
GetSequenceResponse = typing.TypedDict('GetSequenceResponse', {'sequence': 'Sequence', 'info': 'SequenceInfo', 'version': 'SourceVersion', 'outline': 'typing.Sequence[OutlineEntry]'}, total=False)
GetSetRequest = typing.TypedDict('GetSetRequest', {'offset': 'int', 'whole': 'bool', 'info_only': 'bool'}, total=False)
GetSetResponse = typing.TypedDict('GetSetResponse', {'info': 'SetInfo', 'glb': 'str'}, total=False)
GetStatusRequest = typing.TypedDict('GetStatusRequest', {}, total=False)
GetStatusResponse = typing.TypedDict('GetStatusResponse', {'server_time_ns': 'int', 'started_ns': 'int', 'clients': 'typing.Sequence[ClientStatus]', 'closures': 'typing.Sequence[Closure]', 'outputs': 'typing.Sequence[OutputStatus]', 'save_error': 'str', 'set_aside': 'typing.Sequence[SetAside]', 'refused_files': 'typing.Sequence[RefusedFile]', 'house_time': 'HouseTime', 'cluster': 'Cluster'}, total=False)
Glide = typing.TypedDict('Glide', {'part': 'int', 'start_ns': 'int', 'glide_ns': 'int', 'from': 'float', 'speed': 'float', 'to': 'float'}, total=False)
HelloRequest = typing.TypedDict('HelloRequest', {'client_name': 'str', 'token': 'str'}, total=False)
HelloResponse = typing.TypedDict('HelloResponse', {'version': 'str', 'limits': 'Limits', 'clock_id': 'int', 'client': 'ClientId', 'role': 'Role'}, total=False)
HouseTime = typing.TypedDict('HouseTime', {'source': 'HouseSource', 'lock': 'HouseLock', 'rate': 'typing.Union[FrameRate, float, str]', 'timecode': 'str', 'server_time_ns': 'int', 'frame_start_ns': 'int', 'speed': 'float', 'input': 'str', 'freewheel_s': 'float', 'jumps': 'int', 'ignored_frames': 'int', 'warning': 'str'}, total=False)
ImportFileRequest = typing.TypedDict('ImportFileRequest', {'file_name': 'str', 'data': 'str', 'space': 'str', 'frame_rate': 'typing.Union[FrameRate, float, str]', 'columns': 'typing.Sequence[str]', 'object': 'str', 'simplify_m': 'float', 'camera': 'str', 'animation': 'str', 'format': 'str'}, total=False)
ImportFileResponse = typing.TypedDict('ImportFileResponse', {'rail': 'Rail', 'sequence': 'Sequence', 'notes': 'typing.Sequence[str]'}, total=False)
LabelRevisionRequest = typing.TypedDict('LabelRevisionRequest', {'name': 'str', 'revision': 'int', 'label': 'str'}, total=False)
Leg = typing.TypedDict('Leg', {'start_ns': 'int', 'mode': 'PlaybackMode', 'time_s': 'float', 'rate': 'float', 'brake_ns': 'int', 'in_s': 'float', 'out_s': 'float', 'loop': 'Loop', 'cut': 'int', 'lap': 'int', 'frame_rate': 'typing.Union[FrameRate, float, str]', 'start_timecode': 'str', 'version': 'int', 'age_ns': 'int', 'nudge': 'typing.Sequence[Glide]', 'run_up': 'RunUp'}, total=False)
Lens = typing.TypedDict('Lens', {'focal_length_mm': 'float', 'focus_distance_m': 'float', 'f_stop': 'float', 'sensor_width_mm': 'float', 'sensor_height_mm': 'float', 'focus_on_target': 'bool', 'keep_size': 'bool'}, total=False)
Limits = typing.TypedDict('Limits', {'message_bytes': 'int', 'points_per_rail': 'int', 'rails': 'int', 'rail_memory_bytes': 'int', 'playheads_per_request': 'int', 'connections': 'int', 'subscriptions_per_connection': 'int', 'outputs': 'int', 'json_bytes': 'int', 'coordinate_m': 'float', 'rate_hz': 'int'}, total=False)
ListNotesRequest = typing.TypedDict('ListNotesRequest', {'name': 'str'}, total=False)
ListNotesResponse = typing.TypedDict('ListNotesResponse', {'notes': 'typing.Sequence[Note]'}, total=False)
ListOutputsRequest = typing.TypedDict('ListOutputsRequest', {}, total=False)
ListOutputsResponse = typing.TypedDict('ListOutputsResponse', {'outputs': 'typing.Sequence[OutputStatus]'}, total=False)
ListPlaybacksRequest = typing.TypedDict('ListPlaybacksRequest', {'page_token': 'str'}, total=False)
ListPlaybacksResponse = typing.TypedDict('ListPlaybacksResponse', {'playbacks': 'typing.Sequence[PlaybackState]', 'next_page_token': 'str'}, total=False)
ListRailsRequest = typing.TypedDict('ListRailsRequest', {'page_token': 'str'}, total=False)
ListRailsResponse = typing.TypedDict('ListRailsResponse', {'rails': 'typing.Sequence[RailInfo]', 'next_page_token': 'str'}, total=False)
ListRevisionsRequest = typing.TypedDict('ListRevisionsRequest', {'name': 'str', 'page_token': 'str'}, total=False)
ListRevisionsResponse = typing.TypedDict('ListRevisionsResponse', {'revisions': 'typing.Sequence[Revision]', 'deleted': 'bool', 'next_page_token': 'str'}, total=False)
ListSequencesRequest = typing.TypedDict('ListSequencesRequest', {'page_token': 'str'}, total=False)
ListSequencesResponse = typing.TypedDict('ListSequencesResponse', {'sequences': 'typing.Sequence[SequenceInfo]', 'next_page_token': 'str'}, total=False)
ListTakesRequest = typing.TypedDict('ListTakesRequest', {'playback': 'str', 'page_token': 'str'}, total=False)
ListTakesResponse = typing.TypedDict('ListTakesResponse', {'takes': 'typing.Sequence[Take]', 'next_page_token': 'str'}, total=False)
Marker = typing.TypedDict('Marker', {'name': 'str', 'time_s': 'float', 'distance_m': 'float'}, total=False)
MarkerCrossing = typing.TypedDict('MarkerCrossing', {'marker': 'str', 'time_s': 'float', 'server_time_ns': 'int', 'reverse': 'bool'}, total=False)
MotionLimits = typing.TypedDict('MotionLimits', {'speed_mps': 'float', 'accel_mps2': 'float', 'turn_rate_dps': 'float'}, total=False)
Nearest = typing.TypedDict('Nearest', {'position': 'Vec3', 'hint_m': 'float'}, total=False)
Node = typing.TypedDict('Node', {'name': 'str', 'state': 'NodeState', 'tcp': 'str', 'grpc': 'str', 'http': 'str', 'version': 'str', 'viewers_only': 'bool', 'leader': 'bool', 'has_quorum': 'bool', 'sending': 'bool', 'commit': 'int', 'lag_commits': 'int', 'lag_s': 'float', 'clock_error_ns': 'int', 'clients': 'int', 'fault': 'str'}, total=False)
NodeMessage = typing.TypedDict('NodeMessage', {'body': 'str'}, total=False)
Note = typing.TypedDict('Note', {'id': 'int', 'revision': 'int', 'time_s': 'float', 'timecode': 'str', 'text': 'str', 'author': 'str', 'written_unix_ms': 'int'}, total=False)
Nudge = typing.TypedDict('Nudge', {'pan_deg': 'float', 'tilt_deg': 'float', 'roll_deg': 'float', 'offset_x_m': 'float', 'offset_y_m': 'float', 'offset_z_m': 'float', 'zoom': 'float', 'look_at': 'Vec3', 'look_at_share': 'float'}, total=False)
NudgeRequest = typing.TypedDict('NudgeRequest', {'playback': 'str', 'nudge': 'Nudge', 'clear': 'bool', 'glide_s': 'float'}, total=False)
NudgeResponse = typing.TypedDict('NudgeResponse', {'effective_ns': 'int'}, total=False)
OutlineEntry = typing.TypedDict('OutlineEntry', {'id': 'int', 'time_s': 'float'}, total=False)
Output = typing.TypedDict('Output', {'name': 'str', 'playback': 'str', 'destination': 'str', 'rate': 'typing.Union[FrameRate, float, str]', 'delay_frames': 'float', 'delay_ms': 'float', 'camera_id': 'int', 'source_id': 'str', 'offset_m': 'Vec3', 'yaw_deg': 'float', 'zoom': 'typing.Sequence[ZoomPoint]', 'focus': 'typing.Sequence[FocusPoint]', 'timecode': 'OutputTimecode'}, total=False)
OutputStatus = typing.TypedDict('OutputStatus', {'output': 'Output', 'sent_frames': 'int', 'missed_frames': 'int', 'clamped_frames': 'int', 'warnings': 'typing.Sequence[str]', 'sender': 'str'}, total=False)
Peak = typing.TypedDict('Peak', {'quantity': 'Quantity', 'value': 'float', 'time_s': 'float', 'distance_m': 'float', 'unbounded_at': 'typing.Sequence[Place]', 'unbounded_count': 'int'}, total=False)
Place = typing.TypedDict('Place', {'time_s': 'float', 'distance_m': 'float'}, total=False)
Placement = typing.TypedDict('Placement', {'offset': 'Vec3', 'yaw_deg': 'float', 'scale': 'float', 'tilt_deg': 'float', 'roll_deg': 'float'}, total=False)
PlaybackEvent = typing.TypedDict('PlaybackEvent', {'state': 'PlaybackState', 'marker': 'MarkerCrossing'}, total=False)
PlaybackSettings = typing.TypedDict('PlaybackSettings', {'rate': 'float', 'in_s': 'float', 'out_s': 'float', 'loop': 'Loop', 'lead_s': 'float', 'frame_rate': 'typing.Union[FrameRate, float, str]', 'start_timecode': 'str', 'pinned_revision': 'int', 'chase_timecode': 'str', 'slate': 'str'}, total=False)
PlaybackState = typing.TypedDict('PlaybackState', {'name': 'str', 'source': 'str', 'server_time_ns': 'int', 'mode': 'PlaybackMode', 'time_s': 'float', 'duration_s': 'float', 'settings': 'PlaybackSettings', 'queue': 'typing.Sequence[QueuedCommand]', 'controller': 'ClientId', 'driver': 'ClientId', 'legs': 'typing.Sequence[Leg]', 'versions': 'typing.Sequence[SourceVersion]', 'change': 'int', 'effective_ns': 'int', 'timecode': 'str', 'save_error': 'str', 'shuttle_rate': 'float', 'nudge': 'Nudge', 'take': 'int', 'recording': 'bool'}, total=False)
Playhead = typing.TypedDict('Playhead', {'distance_m': 'float', 'fraction': 'float', 'time_s': 'float', 'parameter': 'float', 'frame_number': 'int', 'timecode': 'str', 'marker': 'str', 'nearest': 'Nearest', 'frame_rate': 'typing.Union[FrameRate, float, str]', 'start_timecode': 'str'}, total=False)
PlayheadAnswer = typing.TypedDict('PlayheadAnswer', {'id': 'int', 'error': 'Error', 'frame': 'Frame'}, total=False)
PlayheadUpdate = typing.TypedDict('PlayheadUpdate', {'rail': 'str', 'playhead': 'Playhead', 'space': 'Space', 'revision': 'int', 'id': 'int'}, total=False)
Point = typing.TypedDict('Point', {'position': 'Vec3', 'tangent': 'Vec3', 'tangent_out': 'Vec3', 'roll_deg': 'float', 'time_s': 'float', 'hold_s': 'float', 'marker': 'str', 'focal_length_mm': 'float', 'focus_distance_m': 'float', 'f_stop': 'float', 'look_at': 'Vec3', 'orientation': 'Quaternion', 'pan_deg': 'float', 'tilt_deg': 'float', 'look_along': 'bool'}, total=False)
PointEdit = typing.TypedDict('PointEdit', {'index': 'int', 'insert': 'typing.Union[Point, Vec3]', 'replace': 'typing.Union[Point, Vec3]', 'remove': 'PointEditRemove'}, total=False)
PointEditRemove = typing.TypedDict('PointEditRemove', {}, total=False)
PolylineVertex = typing.TypedDict('PolylineVertex', {'position': 'Vec3', 'distance_m': 'float'}, total=False)
PreviewRailRequest = typing.TypedDict('PreviewRailRequest', {'rail': 'Rail', 'edit': 'EditRailRequest', 'playheads': 'typing.Sequence[Playhead]', 'space': 'Space'}, total=False)
PreviewRailResponse = typing.TypedDict('PreviewRailResponse', {'info': 'RailInfo', 'frames': 'typing.Sequence[Frame]'}, total=False)
ProcessRailRequest = typing.TypedDict('ProcessRailRequest', {'rail': 'str', 'revision': 'int', 'steps': 'ProcessSteps', 'name': 'str', 'expected_revision': 'int'}, total=False)
ProcessRailResponse = typing.TypedDict('ProcessRailResponse', {'info': 'RailInfo', 'steps': 'typing.Sequence[StepReport]'}, total=False)
ProcessSteps = typing.TypedDict('ProcessSteps', {'despike': 'bool', 'smooth_s': 'float', 'in_s': 'float', 'out_s': 'float', 'speed': 'float', 'duration_s': 'float', 'fit_limits': 'bool', 'simplify_m': 'float', 'simplify_deg': 'float'}, total=False)
PutAllRequest = typing.TypedDict('PutAllRequest', {'rails': 'typing.Sequence[Rail]', 'sequences': 'typing.Sequence[Sequence]', 'skip_unchanged': 'bool'}, total=False)
PutAllResponse = typing.TypedDict('PutAllResponse', {'rails': 'typing.Sequence[RailInfo]', 'sequences': 'typing.Sequence[SequenceInfo]', 'unchanged': 'typing.Sequence[str]'}, total=False)
PutRailRequest = typing.TypedDict('PutRailRequest', {'rail': 'Rail', 'expected_revision': 'int'}, total=False)
PutRailResponse = typing.TypedDict('PutRailResponse', {'info': 'RailInfo'}, total=False)
PutSequenceRequest = typing.TypedDict('PutSequenceRequest', {'sequence': 'Sequence', 'expected_revision': 'int'}, total=False)
PutSequenceResponse = typing.TypedDict('PutSequenceResponse', {'info': 'SequenceInfo'}, total=False)
PutSetRequest = typing.TypedDict('PutSetRequest', {'glb': 'str'}, total=False)
Quaternion = typing.Sequence[float]
QueuedCommand = typing.TypedDict('QueuedCommand', {'id': 'int', 'effective_ns': 'int', 'description': 'str', 'client': 'ClientId', 'at_timecode': 'str'}, total=False)
Rail = typing.TypedDict('Rail', {'name': 'str', 'title': 'str', 'space': 'Space', 'curve': 'Curve', 'alpha': 'float', 'tension': 'float', 'closed': 'bool', 'points': 'typing.Sequence[typing.Union[Point, Vec3]]', 'frame': 'FrameKind', 'bank': 'Bank', 'timing': 'Timing', 'aim': 'Aim', 'lens': 'Lens', 'limits': 'MotionLimits', 'placement': 'Placement', 'keys': 'KeyStyle', 'shake': 'Shake', 'frame_rate': 'typing.Union[FrameRate, float, str]', 'start_timecode': 'str'}, total=False)
RailEvent = typing.TypedDict('RailEvent', {'change': 'Change'}, total=False)
RailInfo = typing.TypedDict('RailInfo', {'name': 'str', 'revision': 'int', 'title': 'str', 'space': 'Space', 'curve': 'Curve', 'closed': 'bool', 'point_count': 'int', 'segment_count': 'int', 'length_m': 'float', 'duration_s': 'float', 'peak_bank_deg': 'float', 'warnings': 'typing.Sequence[Warning]', 'markers': 'typing.Sequence[Marker]', 'frame_rate': 'typing.Union[FrameRate, float, str]', 'start_timecode': 'str'}, total=False)
RailRevision = typing.TypedDict('RailRevision', {'name': 'str', 'revision': 'int', 'held': 'bool'}, total=False)
ReadTakeRequest = typing.TypedDict('ReadTakeRequest', {'playback': 'str', 'number': 'int', 'rate': 'typing.Union[FrameRate, float, str]', 'space': 'Space', 'page_token': 'str'}, total=False)
ReadTakeResponse = typing.TypedDict('ReadTakeResponse', {'take': 'Take', 'frames': 'typing.Sequence[Frame]', 'next_page_token': 'str'}, total=False)
RefusedFile = typing.TypedDict('RefusedFile', {'path': 'str', 'cause': 'Error'}, total=False)
ReleaseControlRequest = typing.TypedDict('ReleaseControlRequest', {'playback': 'str'}, total=False)
RemoveNoteRequest = typing.TypedDict('RemoveNoteRequest', {'name': 'str', 'id': 'int'}, total=False)
RemoveNoteResponse = typing.TypedDict('RemoveNoteResponse', {}, total=False)
RemoveOutputRequest = typing.TypedDict('RemoveOutputRequest', {'name': 'str'}, total=False)
RemoveOutputResponse = typing.TypedDict('RemoveOutputResponse', {}, total=False)
RemoveTakeRequest = typing.TypedDict('RemoveTakeRequest', {'playback': 'str', 'number': 'int'}, total=False)
RemoveTakeResponse = typing.TypedDict('RemoveTakeResponse', {}, total=False)
ReportTimecodeRequest = typing.TypedDict('ReportTimecodeRequest', {'source': 'HouseSource', 'input': 'str', 'timecode': 'str', 'rate': 'typing.Union[FrameRate, float, str]', 'at_ns': 'int', 'stopped': 'bool'}, total=False)
RevertRequest = typing.TypedDict('RevertRequest', {'name': 'str', 'revision': 'int', 'expected_revision': 'int'}, total=False)
Revision = typing.TypedDict('Revision', {'revision': 'int', 'stored_unix_ms': 'int', 'label': 'str', 'pinned': 'bool', 'size_bytes': 'int'}, total=False)
RunUp = typing.TypedDict('RunUp', {'rate': 'float', 'ramp_ns': 'int', 'end_ns': 'int'}, total=False)
SampleBatchRequest = typing.TypedDict('SampleBatchRequest', {'rail': 'str', 'playheads': 'typing.Sequence[Playhead]', 'space': 'Space', 'revision': 'int'}, total=False)
SampleBatchResponse = typing.TypedDict('SampleBatchResponse', {'frames': 'typing.Sequence[Frame]'}, total=False)
SampleRequest = typing.TypedDict('SampleRequest', {'rail': 'str', 'playhead': 'Playhead', 'space': 'Space', 'revision': 'int'}, total=False)
SelectRequest = typing.TypedDict('SelectRequest', {'name': 'str', 'id': 'int'}, total=False)
SelectResponse = typing.TypedDict('SelectResponse', {'others': 'typing.Sequence[Selection]'}, total=False)
Selection = typing.TypedDict('Selection', {'client': 'ClientId', 'id': 'int'}, total=False)
Sequence = typing.TypedDict('Sequence', {'name': 'str', 'title': 'str', 'space': 'Space', 'shots': 'typing.Sequence[Shot]'}, total=False)
SequenceInfo = typing.TypedDict('SequenceInfo', {'name': 'str', 'revision': 'int', 'title': 'str', 'space': 'Space', 'shot_count': 'int', 'duration_s': 'float', 'shot_starts_s': 'typing.Sequence[float]', 'markers': 'typing.Sequence[Marker]', 'warnings': 'typing.Sequence[Warning]'}, total=False)
ServerMessage = typing.TypedDict('ServerMessage', {'id': 'int', 'error': 'Error', 'sample': 'Frame', 'sample_batch': 'SampleBatchResponse', 'sync_clock': 'SyncClockResponse', 'drive': 'DriveResponse', 'hello': 'HelloResponse', 'put_rail': 'PutRailResponse', 'get_rail': 'GetRailResponse', 'list_rails': 'ListRailsResponse', 'delete_rail': 'DeleteRailResponse', 'flatten_rail': 'FlattenRailResponse', 'export_bezier': 'ExportBezierResponse', 'put_sequence': 'PutSequenceResponse', 'get_sequence': 'GetSequenceResponse', 'list_sequences': 'ListSequencesResponse', 'delete_sequence': 'DeleteSequenceResponse', 'create_playback': 'PlaybackState', 'get_playback': 'PlaybackState', 'list_playbacks': 'ListPlaybacksResponse', 'delete_playback': 'DeletePlaybackResponse', 'command': 'CommandResponse', 'cancel': 'PlaybackState', 'take_control': 'PlaybackState', 'release_control': 'PlaybackState', 'unsubscribe': 'UnsubscribeResponse', 'get_status': 'GetStatusResponse', 'edit_rail': 'EditRailResponse', 'check_rail': 'CheckRailResponse', 'list_revisions': 'ListRevisionsResponse', 'label_revision': 'Revision', 'revert': 'Change', 'preview_rail': 'PreviewRailResponse', 'put_set': 'SetInfo', 'get_set': 'GetSetResponse', 'add_output': 'OutputStatus', 'list_outputs': 'ListOutputsResponse', 'remove_output': 'RemoveOutputResponse', 'backup': 'BackupResponse', 'put_all': 'PutAllResponse', 'process_rail': 'ProcessRailResponse', 'select': 'SelectResponse', 'add_note': 'Note', 'list_notes': 'ListNotesResponse', 'remove_note': 'RemoveNoteResponse', 'import_file': 'ImportFileResponse', 'export_file': 'ExportFileResponse', 'nudge': 'NudgeResponse', 'get_house_time': 'HouseTime', 'report_timecode': 'HouseTime', 'list_takes': 'ListTakesResponse', 'circle_take': 'Take', 'remove_take': 'RemoveTakeResponse', 'read_take': 'ReadTakeResponse', 'set_output': 'OutputStatus', 'get_cluster': 'Cluster', 'node_beat': 'NodeMessage', 'subscribed': 'Subscribed', 'frame': 'Frame', 'state': 'PlaybackState', 'marker': 'MarkerCrossing', 'change': 'Change', 'news': 'NodeMessage', 'ended': 'Error', 'subscription': 'int', 'missed_frames': 'int'}, total=False)
SetAside = typing.TypedDict('SetAside', {'kind': 'str', 'name': 'str', 'revision': 'int', 'cause': 'str'}, total=False)
SetInfo = typing.TypedDict('SetInfo', {'revision': 'int', 'size_bytes': 'int'}, total=False)
SetOutputRequest = typing.TypedDict('SetOutputRequest', {'output': 'Output', 'fields': 'typing.Sequence[str]'}, total=False)
Shake = typing.TypedDict('Shake', {'seed': 'int', 'position_m': 'float', 'angle_deg': 'float', 'frequency_hz': 'float'}, total=False)
Shot = typing.TypedDict('Shot', {'rail': 'str', 'in_s': 'float', 'out_s': 'float', 'blend_s': 'float', 'rate': 'float', 'target': 'str', 'target_offset': 'Vec3', 'revision': 'int'}, total=False)
ShotPlace = typing.TypedDict('ShotPlace', {'index': 'int', 'rail': 'str', 'revision': 'int', 'time_s': 'float', 'weight': 'float'}, total=False)
SourceVersion = typing.TypedDict('SourceVersion', {'revision': 'int', 'rails': 'typing.Sequence[RailRevision]'}, total=False)
StepReport = typing.TypedDict('StepReport', {'step': 'StepKind', 'moved_m': 'float', 'turned_deg': 'float', 'point_count': 'int', 'duration_s': 'float'}, total=False)
Subscribed = typing.TypedDict('Subscribed', {}, total=False)
SyncClockRequest = typing.TypedDict('SyncClockRequest', {'client_send_ns': 'int', 'follower': 'FollowerReport'}, total=False)
SyncClockResponse = typing.TypedDict('SyncClockResponse', {'client_send_ns': 'int', 'server_receive_ns': 'int', 'server_send_ns': 'int', 'clock_id': 'int'}, total=False)
Take = typing.TypedDict('Take', {'number': 'int', 'slate': 'str', 'source': 'str', 'versions': 'typing.Sequence[SourceVersion]', 'state': 'TakeState', 'circled': 'bool', 'nudged': 'bool', 'start_ns': 'int', 'end_ns': 'int', 'started_unix_ms': 'int', 'rate': 'typing.Union[FrameRate, float, str]', 'on_house_ticks': 'bool', 'start_timecode': 'str', 'end_timecode': 'str', 'timecode_rate': 'typing.Union[FrameRate, float, str]'}, total=False)
TakeControlRequest = typing.TypedDict('TakeControlRequest', {'playback': 'str', 'takeover': 'bool'}, total=False)
Timing = typing.TypedDict('Timing', {'speed_mps': 'float', 'duration_s': 'float', 'ease': 'Ease', 'ramp_in_s': 'float', 'ramp_out_s': 'float'}, total=False)
UnsubscribeRequest = typing.TypedDict('UnsubscribeRequest', {'subscription': 'int'}, total=False)
UnsubscribeResponse = typing.TypedDict('UnsubscribeResponse', {}, total=False)
Values = typing.TypedDict('Values', {'point': 'typing.Union[Point, Vec3]', 'shot': 'Shot', 'rail': 'Rail', 'sequence': 'Sequence'}, total=False)
Vec3 = typing.Sequence[float]
Warning = typing.TypedDict('Warning', {'kind': 'WarningKind', 'distance_m': 'float', 'message': 'str'}, total=False)
WatchFramesRequest = typing.TypedDict('WatchFramesRequest', {'playback': 'str', 'rate': 'typing.Union[FrameRate, float, str]', 'space': 'Space', 'offset_s': 'float', 'offset_m': 'float', 'window': 'int'}, total=False)
WatchPlaybackRequest = typing.TypedDict('WatchPlaybackRequest', {'playback': 'str'}, total=False)
WatchRailsRequest = typing.TypedDict('WatchRailsRequest', {'name': 'str', 'notes': 'bool'}, total=False)
ZoomPoint = typing.TypedDict('ZoomPoint', {'focal_length_mm': 'float', 'count': 'int'}, total=False)


class Calls(abc.ABC):
    @abc.abstractmethod
    def _send(self, call: str, fields: typing.Mapping[str, object]) -> int: ...
    @abc.abstractmethod
    def _ask(self, call: str, fields: typing.Mapping[str, object]) -> ServerMessage: ...

    def sample(self, *, rail: typing.Optional[str] = None, playhead: typing.Optional[Playhead] = None, space: typing.Optional[Space] = None, revision: typing.Optional[int] = None) -> Frame:
        return self._ask("sample", {"rail": rail, "playhead": playhead, "space": space, "revision": revision})["sample"]

    def sample_batch(self, *, rail: typing.Optional[str] = None, playheads: typing.Optional[typing.Sequence[Playhead]] = None, space: typing.Optional[Space] = None, revision: typing.Optional[int] = None) -> SampleBatchResponse:
        return self._ask("sample_batch", {"rail": rail, "playheads": playheads, "space": space, "revision": revision})["sample_batch"]

    def sync_clock(self, *, client_send_ns: typing.Optional[int] = None, follower: typing.Optional[FollowerReport] = None) -> SyncClockResponse:
        return self._ask("sync_clock", {"client_send_ns": client_send_ns, "follower": follower})["sync_clock"]

    def drive(self, *, playback: typing.Optional[str] = None, playhead: typing.Optional[Playhead] = None, rate: typing.Optional[float] = None, at_ns: typing.Optional[int] = None) -> DriveResponse:
        return self._ask("drive", {"playback": playback, "playhead": playhead, "rate": rate, "at_ns": at_ns})["drive"]

    def acknowledge(self, *, subscription: typing.Optional[int] = None, tick: typing.Optional[int] = None) -> None:
        self._send("acknowledge", {"subscription": subscription, "tick": tick})

    def hello(self, *, client_name: typing.Optional[str] = None, token: typing.Optional[str] = None) -> HelloResponse:
        return self._ask("hello", {"client_name": client_name, "token": token})["hello"]

    def put_rail(self, *, rail: typing.Optional[Rail] = None, expected_revision: typing.Optional[int] = None) -> PutRailResponse:
        return self._ask("put_rail", {"rail": rail, "expected_revision": expected_revision})["put_rail"]

    def get_rail(self, *, name: typing.Optional[str] = None, revision: typing.Optional[int] = None, page_token: typing.Optional[str] = None, info_only: typing.Optional[bool] = None, whole: typing.Optional[bool] = None, outline: typing.Optional[bool] = None) -> GetRailResponse:
        return self._ask("get_rail", {"name": name, "revision": revision, "page_token": page_token, "info_only": info_only, "whole": whole, "outline": outline})["get_rail"]

    def list_rails(self, *, page_token: typing.Optional[str] = None) -> ListRailsResponse:
        return self._ask("list_rails", {"page_token": page_token})["list_rails"]

    def delete_rail(self, *, name: typing.Optional[str] = None, expected_revision: typing.Optional[int] = None) -> DeleteRailResponse:
        return self._ask("delete_rail", {"name": name, "expected_revision": expected_revision})["delete_rail"]

    def flatten_rail(self, *, rail: typing.Optional[str] = None, tolerance_m: typing.Optional[float] = None, space: typing.Optional[Space] = None, revision: typing.Optional[int] = None, page_token: typing.Optional[str] = None) -> FlattenRailResponse:
        return self._ask("flatten_rail", {"rail": rail, "tolerance_m": tolerance_m, "space": space, "revision": revision, "page_token": page_token})["flatten_rail"]

    def export_bezier(self, *, rail: typing.Optional[str] = None, space: typing.Optional[Space] = None, revision: typing.Optional[int] = None, page_token: typing.Optional[str] = None) -> ExportBezierResponse:
        return self._ask("export_bezier", {"rail": rail, "space": space, "revision": revision, "page_token": page_token})["export_bezier"]

    def put_sequence(self, *, sequence: typing.Optional[Sequence] = None, expected_revision: typing.Optional[int] = None) -> PutSequenceResponse:
        return self._ask("put_sequence", {"sequence": sequence, "expected_revision": expected_revision})["put_sequence"]

    def get_sequence(self, *, name: typing.Optional[str] = None, revision: typing.Optional[int] = None, outline: typing.Optional[bool] = None) -> GetSequenceResponse:
        return self._ask("get_sequence", {"name": name, "revision": revision, "outline": outline})["get_sequence"]

    def list_sequences(self, *, page_token: typing.Optional[str] = None) -> ListSequencesResponse:
        return self._ask("list_sequences", {"page_token": page_token})["list_sequences"]

    def delete_sequence(self, *, name: typing.Optional[str] = None, expected_revision: typing.Optional[int] = None) -> DeleteSequenceResponse:
        return self._ask("delete_sequence", {"name": name, "expected_revision": expected_revision})["delete_sequence"]

    def create_playback(self, *, name: typing.Optional[str] = None, source: typing.Optional[str] = None) -> PlaybackState:
        return self._ask("create_playback", {"name": name, "source": source})["create_playback"]

    def get_playback(self, *, playback: typing.Optional[str] = None) -> PlaybackState:
        return self._ask("get_playback", {"playback": playback})["get_playback"]

    def list_playbacks(self, *, page_token: typing.Optional[str] = None) -> ListPlaybacksResponse:
        return self._ask("list_playbacks", {"page_token": page_token})["list_playbacks"]

    def delete_playback(self, *, playback: typing.Optional[str] = None) -> DeletePlaybackResponse:
        return self._ask("delete_playback", {"playback": playback})["delete_playback"]

    def command(self, *, playback: typing.Optional[str] = None, commands: typing.Optional[typing.Sequence[Command]] = None, at_ns: typing.Optional[int] = None, at_timecode: typing.Optional[str] = None) -> CommandResponse:
        return self._ask("command", {"playback": playback, "commands": commands, "at_ns": at_ns, "at_timecode": at_timecode})["command"]

    def cancel(self, *, playback: typing.Optional[str] = None, id: typing.Optional[int] = None) -> PlaybackState:
        return self._ask("cancel", {"playback": playback, "id": id})["cancel"]

    def take_control(self, *, playback: typing.Optional[str] = None, takeover: typing.Optional[bool] = None) -> PlaybackState:
        return self._ask("take_control", {"playback": playback, "takeover": takeover})["take_control"]

    def release_control(self, *, playback: typing.Optional[str] = None) -> PlaybackState:
        return self._ask("release_control", {"playback": playback})["release_control"]

    def watch_playback(self, *, playback: typing.Optional[str] = None) -> int:
        return self._ask("watch_playback", {"playback": playback})["subscription"]

    def watch_frames(self, *, playback: typing.Optional[str] = None, rate: typing.Optional[typing.Union[FrameRate, float, str]] = None, space: typing.Optional[Space] = None, offset_s: typing.Optional[float] = None, offset_m: typing.Optional[float] = None, window: typing.Optional[int] = None) -> int:
        return self._ask("watch_frames", {"playback": playback, "rate": rate, "space": space, "offset_s": offset_s, "offset_m": offset_m, "window": window})["subscription"]

    def unsubscribe(self, *, subscription: typing.Optional[int] = None) -> UnsubscribeResponse:
        return self._ask("unsubscribe", {"subscription": subscription})["unsubscribe"]

    def get_status(self) -> GetStatusResponse:
        return self._ask("get_status", {})["get_status"]

    def edit_rail(self, *, name: typing.Optional[str] = None, expected_revision: typing.Optional[int] = None, edits: typing.Optional[typing.Sequence[PointEdit]] = None, amendments: typing.Optional[typing.Sequence[Amendment]] = None, key: typing.Optional[int] = None) -> EditRailResponse:
        return self._ask("edit_rail", {"name": name, "expected_revision": expected_revision, "edits": edits, "amendments": amendments, "key": key})["edit_rail"]

    def check_rail(self, *, rail: typing.Optional[str] = None, revision: typing.Optional[int] = None) -> CheckRailResponse:
        return self._ask("check_rail", {"rail": rail, "revision": revision})["check_rail"]

    def list_revisions(self, *, name: typing.Optional[str] = None, page_token: typing.Optional[str] = None) -> ListRevisionsResponse:
        return self._ask("list_revisions", {"name": name, "page_token": page_token})["list_revisions"]

    def label_revision(self, *, name: typing.Optional[str] = None, revision: typing.Optional[int] = None, label: typing.Optional[str] = None) -> Revision:
        return self._ask("label_revision", {"name": name, "revision": revision, "label": label})["label_revision"]

    def revert(self, *, name: typing.Optional[str] = None, revision: typing.Optional[int] = None, expected_revision: typing.Optional[int] = None) -> Change:
        return self._ask("revert", {"name": name, "revision": revision, "expected_revision": expected_revision})["revert"]

    def watch_rails(self, *, name: typing.Optional[str] = None, notes: typing.Optional[bool] = None) -> int:
        return self._ask("watch_rails", {"name": name, "notes": notes})["subscription"]

    def preview_rail(self, *, rail: typing.Optional[Rail] = None, edit: typing.Optional[EditRailRequest] = None, playheads: typing.Optional[typing.Sequence[Playhead]] = None, space: typing.Optional[Space] = None) -> PreviewRailResponse:
        return self._ask("preview_rail", {"rail": rail, "edit": edit, "playheads": playheads, "space": space})["preview_rail"]

    def put_set(self, *, glb: typing.Optional[str] = None) -> SetInfo:
        return self._ask("put_set", {"glb": glb})["put_set"]

    def get_set(self, *, offset: typing.Optional[int] = None, whole: typing.Optional[bool] = None, info_only: typing.Optional[bool] = None) -> GetSetResponse:
        return self._ask("get_set", {"offset": offset, "whole": whole, "info_only": info_only})["get_set"]

    def add_output(self, *, output: typing.Optional[Output] = None) -> OutputStatus:
        return self._ask("add_output", {"output": output})["add_output"]

    def list_outputs(self) -> ListOutputsResponse:
        return self._ask("list_outputs", {})["list_outputs"]

    def remove_output(self, *, name: typing.Optional[str] = None) -> RemoveOutputResponse:
        return self._ask("remove_output", {"name": name})["remove_output"]

    def backup(self, *, offset: typing.Optional[int] = None) -> BackupResponse:
        return self._ask("backup", {"offset": offset})["backup"]

    def put_all(self, *, rails: typing.Optional[typing.Sequence[Rail]] = None, sequences: typing.Optional[typing.Sequence[Sequence]] = None, skip_unchanged: typing.Optional[bool] = None) -> PutAllResponse:
        return self._ask("put_all", {"rails": rails, "sequences": sequences, "skip_unchanged": skip_unchanged})["put_all"]

    def process_rail(self, *, rail: typing.Optional[str] = None, revision: typing.Optional[int] = None, steps: typing.Optional[ProcessSteps] = None, name: typing.Optional[str] = None, expected_revision: typing.Optional[int] = None) -> ProcessRailResponse:
        return self._ask("process_rail", {"rail": rail, "revision": revision, "steps": steps, "name": name, "expected_revision": expected_revision})["process_rail"]

    def select(self, *, name: typing.Optional[str] = None, id: typing.Optional[int] = None) -> SelectResponse:
        return self._ask("select", {"name": name, "id": id})["select"]

    def add_note(self, *, name: typing.Optional[str] = None, note: typing.Optional[Note] = None) -> Note:
        return self._ask("add_note", {"name": name, "note": note})["add_note"]

    def list_notes(self, *, name: typing.Optional[str] = None) -> ListNotesResponse:
        return self._ask("list_notes", {"name": name})["list_notes"]

    def remove_note(self, *, name: typing.Optional[str] = None, id: typing.Optional[int] = None) -> RemoveNoteResponse:
        return self._ask("remove_note", {"name": name, "id": id})["remove_note"]

    def import_file(self, *, file_name: typing.Optional[str] = None, data: typing.Optional[str] = None, space: typing.Optional[str] = None, frame_rate: typing.Optional[typing.Union[FrameRate, float, str]] = None, columns: typing.Optional[typing.Sequence[str]] = None, object: typing.Optional[str] = None, simplify_m: typing.Optional[float] = None, camera: typing.Optional[str] = None, animation: typing.Optional[str] = None, format: typing.Optional[str] = None) -> ImportFileResponse:
        return self._ask("import_file", {"file_name": file_name, "data": data, "space": space, "frame_rate": frame_rate, "columns": columns, "object": object, "simplify_m": simplify_m, "camera": camera, "animation": animation, "format": format})["import_file"]

    def export_file(self, *, rail: typing.Optional[str] = None, revision: typing.Optional[int] = None, format: typing.Optional[str] = None, frame_rate: typing.Optional[typing.Union[FrameRate, float, str]] = None, start_timecode: typing.Optional[str] = None, space: typing.Optional[Space] = None, played: typing.Optional[PlaybackSettings] = None, take: typing.Optional[int] = None) -> ExportFileResponse:
        return self._ask("export_file", {"rail": rail, "revision": revision, "format": format, "frame_rate": frame_rate, "start_timecode": start_timecode, "space": space, "played": played, "take": take})["export_file"]

    def nudge(self, *, playback: typing.Optional[str] = None, nudge: typing.Optional[Nudge] = None, clear: typing.Optional[bool] = None, glide_s: typing.Optional[float] = None) -> NudgeResponse:
        return self._ask("nudge", {"playback": playback, "nudge": nudge, "clear": clear, "glide_s": glide_s})["nudge"]

    def get_house_time(self) -> HouseTime:
        return self._ask("get_house_time", {})["get_house_time"]

    def report_timecode(self, *, source: typing.Optional[HouseSource] = None, input: typing.Optional[str] = None, timecode: typing.Optional[str] = None, rate: typing.Optional[typing.Union[FrameRate, float, str]] = None, at_ns: typing.Optional[int] = None, stopped: typing.Optional[bool] = None) -> HouseTime:
        return self._ask("report_timecode", {"source": source, "input": input, "timecode": timecode, "rate": rate, "at_ns": at_ns, "stopped": stopped})["report_timecode"]

    def list_takes(self, *, playback: typing.Optional[str] = None, page_token: typing.Optional[str] = None) -> ListTakesResponse:
        return self._ask("list_takes", {"playback": playback, "page_token": page_token})["list_takes"]

    def circle_take(self, *, playback: typing.Optional[str] = None, number: typing.Optional[int] = None, uncircle: typing.Optional[bool] = None) -> Take:
        return self._ask("circle_take", {"playback": playback, "number": number, "uncircle": uncircle})["circle_take"]

    def remove_take(self, *, playback: typing.Optional[str] = None, number: typing.Optional[int] = None) -> RemoveTakeResponse:
        return self._ask("remove_take", {"playback": playback, "number": number})["remove_take"]

    def read_take(self, *, playback: typing.Optional[str] = None, number: typing.Optional[int] = None, rate: typing.Optional[typing.Union[FrameRate, float, str]] = None, space: typing.Optional[Space] = None, page_token: typing.Optional[str] = None) -> ReadTakeResponse:
        return self._ask("read_take", {"playback": playback, "number": number, "rate": rate, "space": space, "page_token": page_token})["read_take"]

    def set_output(self, *, output: typing.Optional[Output] = None, fields: typing.Optional[typing.Sequence[str]] = None) -> OutputStatus:
        return self._ask("set_output", {"output": output, "fields": fields})["set_output"]

    def get_cluster(self) -> Cluster:
        return self._ask("get_cluster", {})["get_cluster"]

    def node_beat(self, *, body: typing.Optional[str] = None) -> NodeMessage:
        return self._ask("node_beat", {"body": body})["node_beat"]

    def watch_node(self, *, body: typing.Optional[str] = None) -> int:
        return self._ask("watch_node", {"body": body})["subscription"]
