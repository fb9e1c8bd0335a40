#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "camrail/time/timecode.hpp"
#include "camrail/v1/frame.pb.h"

namespace camrail {

/// Writes a run of frames in one file format. The stream must outlive it, and the caller checks the stream.
class FrameWriter {
 public:
  virtual ~FrameWriter() = default;

  /// Frames come at a steady rate, from time 0.
  virtual void add(const v1::Frame& frame) = 0;

  /// Ends the file, after at least one frame. Returns a sentence for each thing that it could not hold.
  virtual std::vector<std::string> finish() { return {}; }
};

/// The most frames in one export: 46 hours at 60 a second, and 4 GB of CSV.
inline constexpr std::uint64_t kMaxExportFrames = 10'000'000;
/// Keys are held in memory, and glTF's single-precision times are still good to an eighth of a frame here.
inline constexpr std::uint64_t kMaxKeyedFrames = 1'000'000;

/// The rows of csv_row.hpp under their header. Constant memory.
std::unique_ptr<FrameWriter> csv_writer(std::ostream& out);

struct ChanLayout {
  /// The axes, 0 for X, in the order that they turn the camera: {2, 0, 1} is Ry Rx Rz.
  std::array<int, 3> rotation_order;
  std::int64_t first_frame;
};

/// Rows of frame number, position, continuous angles and vertical field of view. Frames must be in a
/// right-handed space. Constant memory.
std::unique_ptr<FrameWriter> chan_writer(std::ostream& out, const ChanLayout& layout);

struct KeyedCamera;

/// Writes one animated camera, in a file that needs no other. It may add to the camera's losses.
using KeyedFormat = void (*)(KeyedCamera&, std::ostream&);

/// Keeps up to `kMaxKeyedFrames`, in a right-handed space, and writes them at the end.
std::unique_ptr<FrameWriter> keyed_writer(std::ostream& out, KeyedFormat format, const Timecode& timecode);

// These two take glTF's space only.
void write_gltf(KeyedCamera& camera, std::ostream& out);
void write_glb(KeyedCamera& camera, std::ostream& out);
void write_fbx(KeyedCamera& camera, std::ostream& out);
void write_usda(KeyedCamera& camera, std::ostream& out);

}  // namespace camrail
