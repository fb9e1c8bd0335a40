/* See bits.py. */
#include <camrail/camrail.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

static int write_move(const camrail_move* move, FILE* out) {
  const double length_m = camrail_move_length_m(move);
  const double scales[4] = {length_m, 1, camrail_move_duration_s(move), 1};
  camrail_frame frame, other;
  int failed = 0;
  for (int i = 0; i < 1000; ++i) {
    const int kind = length_m > 0 ? i / 4 % 4 : 1 + i / 8 % 2;
    failed |= camrail_move_sample(move, kind + 1, (i - 50) / 900.0 * scales[kind], i % 4 + 1, &frame);
    fwrite(&frame, offsetof(camrail_frame, frame_number), 1, out);
  }
  for (int i = 0; i < 50; ++i) {
    double distance_m = 0;
    failed |= camrail_move_sample(move, CAMRAIL_FRACTION, i / 50.0, CAMRAIL_SPACE_UNITY, &frame);
    failed |= camrail_move_sample(move, CAMRAIL_FRACTION, 1 - i / 70.0, CAMRAIL_SPACE_UNITY, &other);
    failed |= camrail_frame_blend(&frame, &other, i / 49.0, &frame);
    if (length_m > 0)
      failed |= camrail_move_nearest(move, frame.position, CAMRAIL_SPACE_UNITY, NULL, &distance_m);
    fwrite(&frame, offsetof(camrail_frame, frame_number), 1, out);
    fwrite(&distance_m, sizeof distance_m, 1, out);
  }
  return failed;
}

int main(int argc, char** argv) {
  static char line[65536];
  camrail_error error;
  /* A refusal must unwind on every platform too. */
  if (argc != 3 || camrail_move_load("{\"points\": 1}", 13, &error) || strcmp(error.field, "points") != 0)
    return 2;
  FILE* in = fopen(argv[1], "rb");
  FILE* out = fopen(argv[2], "wb");
  while (in && out && fgets(line, sizeof line, in)) {
    camrail_move* move = camrail_move_load(line, strlen(line), &error);
    if (!move) puts(error.message);
    if (!move || write_move(move, out)) return 1;
    camrail_move_free(move);
  }
  return !out || fclose(out) != 0;
}
