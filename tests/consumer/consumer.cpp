#include <hadal/hadal.hpp>

int main() {
  hadal::Scene scene;
  scene.re = "1";
  scene.zoom = "1e1000";
  hadal::set_option(scene, "size", "4x4");
  hadal::render(scene, {"consumer.png"});
  // 1, 2, 5, 26, 677.
  return hadal::iterate(scene).count.at(0) == 5 ? 0 : 1;
}
