// The header compiles as C++, and its names link.

#include <memory>
#include <vector>

#include "expect.h"

int main() {
  Volery *opened;
  OK(volery_open("swarm", nullptr, &opened));
  std::unique_ptr<Volery, decltype(&volery_close)> swarm(opened, volery_close);
  OK(volery_spawn(swarm.get(), 1, "boids", {0, 5, 0}, {}));
  std::vector<VoleryMatrix> matrices(32);
  size_t count;
  OK(volery_read_matrices(swarm.get(), nullptr, matrices.data(), matrices.size(), &count));
  EXPECT(count == 32 && matrices.back().m[13] == 5);
}
