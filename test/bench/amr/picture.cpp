#include "picture.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>

namespace amr {
namespace {

using Colour = std::array<unsigned char, 3>;

/// Two pixels to a finest cell leave room between the outlines.
int pixels_per_cell(const Mesh &mesh, int l) { return 1 << (mesh.depth() - l); }

/// From white at 0, through yellow and red, to dark red at 1.
Colour shade(double share) {
  const auto fade = [=](double from, double to) {
    const double left = (to - share) / (to - from);
    return static_cast<unsigned char>(left > 0 ? 255 * std::min(left, 1.0) : 0);
  };
  return {fade(0.6, 1.5), fade(0.15, 0.9), fade(0, 0.45)};
}

double greatest_density(Mesh &mesh) {
  double greatest = 0;
  for (Level &level : mesh.levels) {
    for (Patch &patch : level.patches) {
      const ConservedView state = patch.state.host_view();
      for (int n = 0; n < patch.box.size(); ++n)
        greatest = std::max(greatest, state[patch.box.cell(n)].mass);
    }
  }
  return -mesh.ranks.least(-greatest);
}

class Picture {
public:
  explicit Picture(Box frame) : frame(frame), pixels(frame.size()) {}

  void fill(Box box, Colour colour) {
    box = box & frame;
    for (int n = 0; n < box.size(); ++n)
      pixels[frame.offset(box.cell(n))] = colour;
  }

  /// The frames of all ranks make one image, which rank 0 writes.
  void write(const std::string &path, Ranks &ranks) const {
    const std::vector<Colour> all = ranks.concatenate(pixels);
    if (ranks.rank() != 0)
      return;
    const std::size_t width = frame.width(), height = all.size() / width;
    std::ofstream file(path, std::ios::binary);
    file << "P6\n" << width << ' ' << height << "\n255\n";
    for (std::size_t row = height; row-- > 0;)
      file.write(reinterpret_cast<const char *>(&all[row * width]),
                 static_cast<std::streamsize>(width * sizeof(Colour)));
    file.close();
    if (!file)
      throw std::runtime_error(path + ": " + std::strerror(errno));
  }

private:
  Box frame;
  std::vector<Colour> pixels;
};

} // namespace

void write_picture(Mesh &mesh, const std::string &path) {
  Picture picture(mesh.levels[0].slab.refined(pixels_per_cell(mesh, 0)));
  const double greatest = greatest_density(mesh);
  for (int l = 0; l < mesh.depth(); ++l) {
    const int scale = pixels_per_cell(mesh, l);
    for (Patch &patch : mesh.levels[l].patches) {
      const ConservedView state = patch.state.host_view();
      for (int n = 0; n < patch.box.size(); ++n) {
        const Index cell = patch.box.cell(n);
        picture.fill(Box{cell, cell + east + north}.refined(scale),
                     shade(state[cell].mass / greatest));
      }
    }
    const Colour outlines[] = {{0, 0, 0}, {0, 110, 230}, {150, 150, 150}};
    for (const Box box : mesh.levels[l].all_boxes)
      for (const Side side : all_sides)
        picture.fill(box.refined(scale).faces_on(side),
                     outlines[(mesh.depth() - 1 - l) % 3]);
  }
  picture.write(path, mesh.ranks);
}

} // namespace amr
