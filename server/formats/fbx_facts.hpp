#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

// What FBX's reader and writer share.

namespace camrail::fbx {

inline constexpr std::int64_t kTicksPerSecond = 46'186'158'000;
inline constexpr double kInchMm = 25.4;

// A key's flags.
inline constexpr std::uint32_t kConstant = 0x2;
inline constexpr std::uint32_t kLinear = 0x4;
inline constexpr std::uint32_t kCubic = 0x8;
inline constexpr std::uint32_t kConstantNext = 0x100;
inline constexpr std::uint32_t kTcb = 0x200;
inline constexpr std::uint32_t kUserSlopes = 0x400;
inline constexpr std::uint32_t kClamp = 0x1000;
inline constexpr std::uint32_t kTimeIndependent = 0x2000;
inline constexpr std::uint32_t kClampProgressive = 0x4000;
/// Of the handle that leaves it. The next bit is for the one that arrives at the next key.
inline constexpr std::uint32_t kWeighted = 0x1000000;
inline constexpr double kFullWeight = 9999;

/// The frames a second of each TimeMode; 0 where it names none.
inline constexpr std::array<double, 19> kTimeModes{0,  120, 100,  60,     50, 48, 30, 30,    29.97, 29.97,
                                                   25, 24,  1000, 23.976, 0,  96, 72, 59.94, 119.88};
inline constexpr int kDropFrameMode = 8;
inline constexpr int kCustomMode = 14;

/// Of each RotationOrder, the first letter first.
inline constexpr std::array<std::string_view, 6> kRotationOrders{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};

}  // namespace camrail::fbx
