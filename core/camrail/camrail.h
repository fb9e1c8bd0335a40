/* camrail's runtime: plays a cutscene's camera from a file, or follows a daemon's playback, with the same
 * bits on every platform. C99. Link `pkg-config camrail`, or CMake's camrail::c. On Windows, define
 * CAMRAIL_STATIC to use the static library.
 *
 *   camrail_error error;
 *   camrail_move *move = camrail_move_load(bytes, size, &error);
 *   if (!move) puts(error.message);
 *   camrail_frame frame;
 *   camrail_move_sample(move, CAMRAIL_TIME_S, 2.5, CAMRAIL_SPACE_UNREAL, &frame);
 *   camrail_move_free(move);
 *
 * Text is UTF-8. Any `error` may be NULL, and is written only on failure. No exception leaves a call.
 * Later releases keep every name, number and layout here; structures grow only into their reserved tails.
 * The bits are the same as long as the host keeps the default rounding mode.
 */
#ifndef CAMRAIL_CAMRAIL_H
#define CAMRAIL_CAMRAIL_H

#include <stddef.h>
#include <stdint.h>

#ifndef CAMRAIL_API
#if defined(_WIN32) && !defined(CAMRAIL_STATIC)
#define CAMRAIL_API __declspec(dllimport)
#else
#define CAMRAIL_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "0.1.0". */
CAMRAIL_API const char* camrail_version(void);

/* ---- Errors ---- */

typedef struct camrail_error {
  char reason[32];   /* A stable word, such as "INVALID_FIELD"; docs/protocol.md lists them. */
  char field[160];   /* The path at fault, such as "points[3].position.y", or empty. */
  char message[832]; /* For people: the place, the cause and the rule. */
} camrail_error;

/* What the calls that never allocate return. */
typedef int32_t camrail_result;
enum {
  CAMRAIL_OK = 0,
  CAMRAIL_NULL_ARGUMENT = 1,
  CAMRAIL_UNKNOWN_VALUE = 2, /* Of a space or a kind of playhead. */
  CAMRAIL_OUT_OF_RANGE = 3,  /* A number is not finite, or is past its stated bounds. */
  CAMRAIL_NEEDS_RAIL = 4,    /* A sequence has no distance, parameter or nearest point. */
  CAMRAIL_NO_FRAME = 5       /* A follower has nothing to show yet. */
};

CAMRAIL_API const char* camrail_result_text(camrail_result result);

/* ---- Frames ---- */

/* Axes, hand and unit; see docs/rail-file.md. */
typedef int32_t camrail_space;
enum {
  CAMRAIL_SPACE_OWN = 0, /* The one that the move was written in. */
  CAMRAIL_SPACE_BLENDER = 1,
  CAMRAIL_SPACE_GLTF = 2, /* Also three.js and Godot. */
  CAMRAIL_SPACE_UNITY = 3,
  CAMRAIL_SPACE_UNREAL = 4
};

typedef int32_t camrail_origin;
enum {
  CAMRAIL_ORIGIN_LOCAL = 0,  /* Worked out here, and equal to the daemon's to the bit. */
  CAMRAIL_ORIGIN_DAEMON = 1, /* Interpolated between the daemon's frames. */
  CAMRAIL_ORIGIN_STALE = 2   /* The daemon's last frame held, or an earlier motion carried on. */
};

/* The camera at one instant. The fields are those of `Frame` in frame.proto. */
typedef struct camrail_frame {
  double position[3];    /* In the unit of `space`. */
  double orientation[4]; /* x, y, z, w; ready to assign to the camera of `space`. */
  double tangent[3];     /* The direction of travel. */
  double up[3];
  double right[3];

  double time_s;
  double distance_m;
  double fraction;
  double parameter;

  double bank_deg;
  double roll_deg;
  double curvature_per_m;
  double speed_mps;
  double derivative_length_m;

  double pan_deg; /* `orientation` as a head's angles, the same in every space. */
  double tilt_deg;
  double camera_roll_deg;

  double focal_length_mm;
  double focus_distance_m;
  double f_stop;
  double sensor_width_mm;
  double sensor_height_mm;
  double horizontal_fov_deg;
  double vertical_fov_deg;

  double shot_time_s; /* On a sequence: in the shot's rail. */
  double shot_weight; /* On a sequence: rises from 0 to 1 over a blend into the shot. */

  int64_t frame_number; /* These three from a follower only. */
  int64_t tick;
  int64_t server_time_ns;
  uint64_t cut; /* From a follower: changes whenever the camera jumps. */
  uint64_t revision;

  int32_t shot; /* From 0, or -1 on a rail. */
  camrail_space space;
  camrail_origin origin;
  uint32_t restarts; /* From a follower: of the daemon, without --resume. Treat a change as a cut. */
  char timecode[16]; /* From a follower only. */

  uint64_t reserved[10];
} camrail_frame;

/* The camera `weight` (0 to 1) of the way from one frame to another in the same space, by the shorter turn.
 * To ease in from a game's own camera, zero a frame and fill its position, orientation and any of its lens.
 * Counts and labels are those of `to`. `out` may be either input. */
CAMRAIL_API camrail_result camrail_frame_blend(const camrail_frame* from, const camrail_frame* to,
                                               double weight, camrail_frame* out);

/* ---- Moves: a rail or a whole cutscene, with no daemon ---- */

/* Read-only, so any thread may use it. Nothing but loading allocates. */
typedef struct camrail_move camrail_move;

/* From a rail file or a bundle (`camrail pack`); NULL if refused. It keeps no pointer to `bytes`.
 * It refuses what may take over 1 GiB of memory, or over `limit_bytes`, before it has taken that. */
CAMRAIL_API camrail_move* camrail_move_load(const void* bytes, size_t size, camrail_error* error);
CAMRAIL_API camrail_move* camrail_move_load_within(const void* bytes, size_t size, size_t limit_bytes,
                                                   camrail_error* error);
CAMRAIL_API void camrail_move_free(camrail_move* move);

CAMRAIL_API const char* camrail_move_name(const camrail_move* move); /* Empty if the file has none. */
CAMRAIL_API double camrail_move_duration_s(const camrail_move* move);
CAMRAIL_API double camrail_move_length_m(const camrail_move* move); /* 0 for a sequence. */

/* An open rail or a sequence clamps a playhead, and a closed rail wraps it. */
typedef int32_t camrail_playhead;
enum {
  CAMRAIL_DISTANCE_M = 1,
  CAMRAIL_FRACTION = 2, /* Of a rail's length, or of a sequence's duration. */
  CAMRAIL_TIME_S = 3,
  CAMRAIL_PARAMETER = 4
};

CAMRAIL_API camrail_result camrail_move_sample(const camrail_move* move, camrail_playhead kind, double value,
                                               camrail_space space, camrail_frame* frame);

/* A frame for each value. If it refuses, it writes none. */
CAMRAIL_API camrail_result camrail_move_sample_many(const camrail_move* move, camrail_playhead kind,
                                                    const double* values, size_t count, camrail_space space,
                                                    camrail_frame* frames);

/* The position alone, which is several times faster. */
CAMRAIL_API camrail_result camrail_move_position(const camrail_move* move, double distance_m,
                                                 camrail_space space, double position[3]);

/* The distance of the point nearest to `position`, up to 1e12 away. With `hint_m`, the answer before, it
 * follows the rail from there, and so does not jump where the rail crosses itself. `hint_m` may be NULL. */
CAMRAIL_API camrail_result camrail_move_nearest(const camrail_move* move, const double position[3],
                                                camrail_space space, const double* hint_m,
                                                double* distance_m);

typedef struct camrail_marker {
  double time_s;
  double distance_m;
  const char* name; /* It lives as long as the move. */
} camrail_marker;

/* Writes up to `capacity` markers in order of time, and returns how many there are in all. */
CAMRAIL_API size_t camrail_move_markers(const camrail_move* move, camrail_marker* markers, size_t capacity);

/* Writes the markers that a playhead meets after `from_s` and up to `to_s`, forward or backward, in that
 * order, and returns how many it wrote. Adjoining calls give each once. Round a closed rail, let the time
 * run on: a marker's `time_s` is then that of its lap. Times past 1e9 s meet none. */
CAMRAIL_API size_t camrail_move_markers_crossed(const camrail_move* move, double from_s, double to_s,
                                                camrail_marker* markers, size_t capacity);

/* ---- Timecode ---- */

/* `rate` is such as "24", "29.97" or "30000/1001". `start` is the label of time 0, and is drop-frame with
 * ";" before its frames; NULL means "00:00:00:00". Both return 1, or 0 if they refuse. */
CAMRAIL_API int32_t camrail_timecode_label(const char* rate, const char* start, double time_s, char label[16],
                                           camrail_error* error);
CAMRAIL_API int32_t camrail_timecode_time(const char* rate, const char* start, const char* label,
                                          double* time_s, camrail_error* error);

/* ---- Following a daemon's playback; see docs/synchronisation.md ---- */

typedef struct camrail_follower camrail_follower;

/* Zero it first: 0 and NULL mean each default. Its text is copied. */
typedef struct camrail_follower_options {
  double offset_s;          /* Show the camera as of this much later; at most 5 in size. */
  double offset_m;          /* Show it this much further along its rail. */
  double silence_timeout_s; /* A daemon that says nothing for this long is taken for lost. Default 2. */
  double fallback_ahead_s;  /* How early to ask for the daemon's frames, if they are needed. Default 0.1. */
  uint64_t limit_bytes; /* For loading one revision; past it, the daemon's frames are used. Default 1 GiB. */
  camrail_space space;
  int32_t reserved_word;
  const char* name;  /* For `camrail status`. Default "follower". */
  const char* token; /* A view token will do. */
  const char* rate;  /* Of ticks, as for timecode. Default: the playback's frame rate, or else 60. */
  uint64_t reserved[8];
} camrail_follower_options;

/* Follows "tcp://HOST:PORT" on two threads of its own, through any outage. It returns at once, with NULL only
 * at a bad argument. `options` may be NULL. For TLS, see camrail_follower_new. Not in WebAssembly.
 * Of several addresses, as "tcp://a:7450,b:7450", it moves to the next whenever it loses one. */
CAMRAIL_API camrail_follower* camrail_follower_connect(const char* address, const char* playback,
                                                       const camrail_follower_options* options,
                                                       camrail_error* error);

/* The local clock of such a follower: CLOCK_MONOTONIC, or the performance counter. Not in WebAssembly. */
CAMRAIL_API int64_t camrail_now_ns(void);

/* No other call on it may be under way. It waits for nothing but a host name's look-up. */
CAMRAIL_API void camrail_follower_free(camrail_follower* follower);

/* Any thread may call these five. None waits for the network or a bake, and the first three never allocate.
 */

/* The camera at a time of the local clock, such as the next vsync. */
CAMRAIL_API camrail_result camrail_follower_frame_at(const camrail_follower* follower, int64_t local_ns,
                                                     camrail_frame* frame);
CAMRAIL_API camrail_result camrail_follower_frame_at_server_time(const camrail_follower* follower,
                                                                 int64_t server_ns, camrail_frame* frame);
/* Every follower with the same options gets the same bits for a tick. */
CAMRAIL_API camrail_result camrail_follower_frame_at_tick(const camrail_follower* follower, int64_t tick,
                                                          camrail_frame* frame);

typedef int32_t camrail_link;
enum {
  CAMRAIL_LINK_CONNECTING = 0,
  CAMRAIL_LINK_CONNECTED = 1,
  CAMRAIL_LINK_RECONNECTING = 2, /* It plays on, and tries again. */
  CAMRAIL_LINK_NO_PLAYBACK = 3   /* There are no frames until the name appears. */
};

typedef struct camrail_follower_status {
  int64_t round_trip_ns; /* Both are -1 until the clock is known. */
  int64_t clock_uncertainty_ns;
  camrail_link link;
  int32_t loading; /* Whether a revision is being fetched or baked. */
  uint32_t restarts;
  int32_t rate_numerator; /* Of ticks; 0 until known. */
  int32_t rate_denominator;
  int32_t reserved_word;
  camrail_error error;      /* Why it is not connected; empty when it is. */
  char fallback_cause[512]; /* Why it needs the daemon's frames; empty if it does not. */
  uint64_t reserved[8];
} camrail_follower_status;

CAMRAIL_API camrail_result camrail_follower_get_status(const camrail_follower* follower, int64_t local_ns,
                                                       camrail_follower_status* status);

/* The last `ServerMessage` with the playback's state, or NULL; see camrail_answer_to_json and camrail_free.
 */
CAMRAIL_API char* camrail_follower_state(const camrail_follower* follower, size_t* size);

/* ---- A follower on your own socket, TLS or WebSocket ----
 *
 *   for (;;) {
 *     if (connect()) {
 *       camrail_follower_opened(f, CAMRAIL_STREAM, now());
 *       while ((wait_ns = camrail_follower_poll(f, now(), &bytes, &size)) >= 0) {
 *         if (!send(bytes, size) || !read_for_up_to(wait_ns)) break;
 *         camrail_follower_receive(f, read_bytes, read_size, now());
 *         if (camrail_follower_has_work(f)) have_a_worker_call(camrail_follower_work, f);
 *       }
 *     }
 *     sleep(camrail_follower_closed(f, what_the_socket_said));
 *   }
 *
 * One thread at a time makes the calls of that loop. `now_ns` is by any clock that never steps, and is not
 * negative; the frames are then asked for by the same clock.
 */

CAMRAIL_API camrail_follower* camrail_follower_new(const char* playback,
                                                   const camrail_follower_options* options,
                                                   camrail_error* error);

typedef int32_t camrail_framing;
enum {
  CAMRAIL_STREAM = 0,  /* The TCP door: bytes come in any pieces. */
  CAMRAIL_MESSAGES = 1 /* The WebSocket: each piece is one binary message. */
};

CAMRAIL_API void camrail_follower_opened(camrail_follower* follower, camrail_framing framing, int64_t now_ns);

/* Gives bytes to send at once, if `*size` is not 0; they last until the next call. Returns how long to wait
 * for input before polling again, or -1 if the connection must be closed. */
CAMRAIL_API int64_t camrail_follower_poll(camrail_follower* follower, int64_t now_ns, const void** bytes,
                                          size_t* size);

CAMRAIL_API void camrail_follower_receive(camrail_follower* follower, const void* bytes, size_t size,
                                          int64_t now_ns);

/* The connection has ended, or could not be made. Returns how many nanoseconds to wait before the next.
 * `cause` is for the status, unless the follower knows better; it may be NULL. */
CAMRAIL_API int64_t camrail_follower_closed(camrail_follower* follower, const char* cause);

/* Bakes what has been fetched, which takes about 20 ms for each 1,000 points. Any thread may call both. */
CAMRAIL_API int32_t camrail_follower_has_work(const camrail_follower* follower);
CAMRAIL_API void camrail_follower_work(camrail_follower* follower);

/* ---- The daemon's calls as JSON, for a client with no protobuf; see docs/protocol.md ----
 *
 * Each returns `*out_size` bytes and then a zero byte, to give to camrail_free; or NULL if it refuses.
 */

/* A `ClientMessage`, from JSON to bytes with no length in front. */
CAMRAIL_API char* camrail_request_from_json(const void* json, size_t size, size_t* out_size,
                                            camrail_error* error);

/* A `ServerMessage`, from bytes to JSON. The first writes it as the HTTP door does. The second suits a typed
 * language: 64-bit integers are numbers, and every point is an object. */
CAMRAIL_API char* camrail_answer_to_json(const void* bytes, size_t size, size_t* out_size,
                                         camrail_error* error);
CAMRAIL_API char* camrail_answer_to_plain_json(const void* bytes, size_t size, size_t* out_size,
                                               camrail_error* error);

/* A rail file, a sequence file or a bundle, as a `Bundle` in that plain JSON. Nothing is baked. */
CAMRAIL_API char* camrail_file_to_plain_json(const void* bytes, size_t size, size_t* out_size,
                                             camrail_error* error);

CAMRAIL_API void camrail_free(void* bytes);

#ifdef __cplusplus
}
#endif

#endif
