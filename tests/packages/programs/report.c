/* See ../in_step.py. */
#define _POSIX_C_SOURCE 200809L
#include <camrail/camrail.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <time.h>

int main(int argc, char** argv) {
  const camrail_follower_options options = {.name = "C"};
  camrail_follower* follower = argc == 3 ? camrail_follower_connect(argv[1], argv[2], &options, NULL) : NULL;
  const struct timespec pause = {0, 20000000};
  while (follower && nanosleep(&pause, NULL) == 0) {
    const int64_t now_ns = camrail_now_ns();
    camrail_frame frame, ticked;
    if (camrail_follower_frame_at(follower, now_ns, &frame)) continue;
    camrail_follower_frame_at_tick(follower, frame.tick, &ticked);
    printf("%" PRId64 " %.17g %" PRIu64 " %" PRId64 " %d ", now_ns, frame.time_s, frame.cut + frame.restarts,
           frame.tick, ticked.origin == CAMRAIL_ORIGIN_LOCAL);
    for (size_t i = 0; i < offsetof(camrail_frame, frame_number); ++i)
      printf("%02x", ((const unsigned char*)&ticked)[i]);
    puts("");
    fflush(stdout);
  }
  return 1;
}
