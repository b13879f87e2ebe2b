// The places and palettes of Fractint, XaoS, MDZ, Ultra Fractal and GIMP. Expected values come from
// each program's own rules, written out here with no help from the readers.
#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <complex>
#include <numbers>
#include <random>

#include "engine/scene/numbers.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/pictures.hpp"

namespace hadal::test {
namespace {

using Plane = std::complex<double>;
// From a place on the screen, which runs from -1 to 1 rightward and upward.
using ScreenMap = std::function<Plane(double u, double v)>;

// Of a shallow picture: the parameter, or in a Julia set the start.
Plane plane_at(const Scene& scene, double u, double v) {
  const perturbation::Viewport viewport = resolved(scene).viewport();
  const auto [across, up] = scene.julia ? viewport.start_axes : viewport.parameter_axes;
  return Plane(std::stod(scene.re), std::stod(scene.im)) +
         plain(viewport.spacing()) * (Plane(across.re, across.im) * (u * scene.width / 2) +
                                      Plane(up.re, up.im) * (v * scene.height / 2));
}

void check_corners(const Scene& scene, const ScreenMap& expected, double share = 1e-9) {
  const double size = std::abs(expected(1, 1) - expected(-1, -1));
  for (const double u : {-1, 1}) {
    for (const double v : {-1, 1})
      CHECK(std::abs(plane_at(scene, u, v) - expected(u, v)) < share * size);
  }
}

// The share of a small picture's pixels that have exactly the colour expected.
double share_coloured_as(Scene scene, const std::function<uint32_t(double u, double v)>& expected) {
  scene.width = 32;
  scene.height = 24;
  const std::vector<Rgb> light = light_of(scene);
  int right = 0;
  std::set<uint32_t> seen;
  for (int row = 0; row < scene.height; ++row) {
    for (int column = 0; column < scene.width; ++column) {
      const uint32_t colour = expected((column + 0.5) / 16 - 1, 1 - (row + 0.5) / 12);
      seen.insert(colour);
      right += steps_from(light[row * scene.width + column], colour) < 0.5 ? 1 : 0;
    }
  }
  CHECK(seen.size() >= 6);
  return right / static_cast<double>(light.size());
}

// The first step, up to `most`, that leaves the circle of radius 2; or 0.
int steps_to_leave(Plane z, int most, const std::function<Plane(Plane z, int step)>& advance) {
  for (int step = 1; step <= most; ++step) {
    z = advance(z, step);
    if (std::norm(z) > 4) return step;
  }
  return 0;
}

// Neighbours are far apart, so a colour that is off by one shows.
uint32_t loud_colour(int index) {
  return (index * 37 % 64 << 18) | (index * 11 % 64 << 10) | (index / 4 << 2);
}

std::string loud_packed_colours() {
  const std::string digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz";
  std::string text;
  for (int index = 0; index < 256; ++index) {
    for (const int shift : {18, 10, 2}) text += digits[loud_colour(index) >> shift & 63];
    if (index % 20 == 19) text += "\\\r\n  ";
  }
  return text;
}

std::string loud_map() {
  std::string text;
  for (int index = 0; index < 256; ++index) {
    const uint32_t colour = loud_colour(index);
    text += fmt::format("{:3} {:3} {:3}\n", colour >> 16, colour >> 8 & 255, colour & 255);
  }
  return text;
}

Scene par_scene(const std::string& settings) { return scene_in("a { reset " + settings + "\n}"); }

std::vector<uint32_t> colours_in(const std::string& text) { return scene_in(text).look.gradient; }

const std::string kSamplePar =
    "; Found on a disk { 1994 }\n"
    "comment { type=none }\n"
    "Newt { reset=1920 type=newton params=3 }\n"
    "Sea-Horse { ; it's \"deep\"\n"
    "  reset=2004 type=mandel passes=1\n"
    "  center-mag=-0.74364388703715870475219\\\n"
    "   1506114774/+0.1318259042053119704931/1.25e+020\n"
    "  maxiter=5000 inside=0 colors=000zz0<2>00z\n"
    "  }\n"
    "frm:mine { z = pixel, type = 3: z = z*z, |z| < 4 }\n"
    "dust\n{ type=julia params=0.3/0.6 }\n";

const std::string kSampleUgr =
    "dawn {\ngradient:\n  title=\"dawn; {early}\" smooth=no rotation=1\n"
    "  index=-100 color=255 index=100\n  color=16711680\nopacity:\n  smooth=yes index=0 "
    "opacity=255\n}\n\n"
    "Late dusk {\ngradient:\n  smooth=yes index=0 color=0 index=100 color=100 index=200 color=200\n"
    "  index=300 color=100\nopacity:\n  index=0 opacity=9\n}\n";

const std::string kSampleXpf =
    ";A position (by hand)\n(initstate)\n(formula 'mandel3)\n(angle 30)\n(maxiter 900)\n"
    "(view 0.25 -0.5 2E-03 1e-3)\n";

std::string mdz_text(const std::string& settings) {
  return "mdz fractal settings 0.1.0\n# a comment\nsettings\n" + settings +
         "\naspect 1.33333333333333325932\ndepth 40\n#xmin 5\npalette\ndata\n" + loud_map();
}

std::string ggr_text(int curve, int path, const std::string& ends = "0 0 0 1 1 1 1 1") {
  return fmt::format("GIMP Gradient\nName: A b\n1\n0 0.25 1 {} {} {} 0 0\n", ends, curve, path);
}

}  // namespace

TEST_CASE("A Fractint view keeps its corners, however it is turned or skewed", "[engine]") {
  std::mt19937 random(7);
  const auto any = [&](double least, double most) {
    return std::uniform_real_distribution<double>(least, most)(random);
  };
  for (int trial = 0; trial < 40; ++trial) {
    const Plane centre(any(-2, 2), any(-2, 2));
    const double magnification = std::pow(10, any(-2, 4));
    const double narrowing = (trial % 2 == 0 ? 1 : -1) * std::pow(any(1.1, 50), trial % 3 - 1);
    const double degrees = any(-360, 360);
    const double skew = trial % 5 == 0 ? 0 : any(-80, 80);
    const ScreenMap map = [&](double u, double v) {
      const Plane flat(u * 4 / 3 / narrowing + v * std::tan(skew * std::numbers::pi / 180), v);
      return centre + flat * std::polar(1 / magnification, -degrees * std::numbers::pi / 180);
    };
    check_corners(par_scene(fmt::format("center-mag={}/{}/{}/{}/{}/{}", centre.real(),
                                        centre.imag(), magnification, narrowing, degrees, skew)),
                  map);
    check_corners(par_scene(fmt::format("type=julia corners={}/{}/{}/{}/{}/{}", map(-1, 1).real(),
                                        map(1, -1).real(), map(1, -1).imag(), map(-1, 1).imag(),
                                        map(-1, -1).real(), map(-1, -1).imag())),
                  map, 1e-8);
  }
  // Pixels that are nearly square are square, and the height is kept.
  const Scene square = par_scene("corners=-2/2.03/-1.5/1.5");
  CHECK((square.stretch == 1 && square.rotate == 0 && !square.reflect));
  CHECK(std::abs(std::stod(square.zoom) - 4.0 / 3) < 1e-11);
  const Scene tall = par_scene("corners=0/1/0/2 viewwindows=1/2/yes/0/0");
  CHECK((tall.width == 540 && tall.height == 1080 && tall.stretch == 1));
}

TEST_CASE("Corners that agree to hundreds of digits give their centre and depth", "[engine]") {
  const std::string stem = "-1." + std::string(400, '7');
  const Scene par = par_scene(fmt::format("corners={0}9/{0}1/-1e-401/5e-401", stem));
  const Scene mdz = scene_in("mdz fractal settings\nfractal mandelbrot\naspect 2\nxmin " + stem +
                             "9\nxmax " + stem + "\n1\nymax 4e-401\n");
  for (const Scene& scene : {par, mdz}) {
    CHECK(scene.re == stem + "5");
    CHECK(scene.im == "0." + std::string(400, '0') + "2");
  }
  const auto in_units_of_1e401 = [](const std::string& zoom) {
    return std::stod(engine::decimal_quotient(zoom, "1e401"));
  };
  CHECK(std::abs(in_units_of_1e401(par.zoom) / (4.0 / 6) - 1) < 1e-11);
  CHECK(std::abs(in_units_of_1e401(mdz.zoom) - 1) < 1e-11);
}

TEST_CASE("Each of Fractint's types is drawn in Fractint's own colours", "[engine]") {
  struct Type {
    std::string settings;
    // Fractint's count for a point, or 0 inside.
    std::function<int(Plane)> count;
  };
  constexpr int kLast = 599;
  const Plane seed(-0.8, -0.2);
  const auto power = [](int p, Plane c) {
    return [p, c](Plane z, int) { return std::pow(z, p) + c; };
  };
  const auto lambda = [](Plane c) { return [c](Plane z, int) { return c * z * (1.0 - z); }; };
  const Plane nudge(0.1, -0.2);
  const std::vector<Type> types = {
      {"type=mandel", [&](Plane c) { return steps_to_leave(c, kLast, power(2, c)); }},
      {"type=mandel params=+.1/-2E-1",
       [&](Plane c) { return steps_to_leave(c + nudge, kLast, power(2, c)); }},
      {"type=mandel4 initorbit=0.1/-0.2",
       [&](Plane c) { return steps_to_leave(nudge, kLast, power(4, c)); }},
      {"type=manzpower params=0/0/5.000/0",
       [&](Plane c) { return steps_to_leave(c, kLast, power(5, c)); }},
      // This type alone counts from -1. No pixel here leaves on the first step.
      {"type=julia params=-0.8/-0.2",
       [&](Plane z) { return std::max(0, steps_to_leave(z, kLast + 1, power(2, seed)) - 1); }},
      {"type=julia4",
       [&](Plane z) {
         return steps_to_leave(z, kLast, power(4, {0.6, 0.55}));
       }},
      {"type=julzpower params=-0.4/0.9/3",
       [&](Plane z) {
         return steps_to_leave(z, kLast, power(3, {-0.4, 0.9}));
       }},
      {"type=lambda",
       [&](Plane z) {
         return steps_to_leave(z, kLast, lambda({0.85, 0.6}));
       }},
      {"type=mandellambda", [&](Plane c) { return steps_to_leave(0.5, kLast, lambda(c)); }},
      {"type=burning-ship params=0.1/-0.2/2", [&](Plane c) {
         return steps_to_leave(c + nudge, kLast, [&](Plane z, int) {
           return std::pow(Plane(std::abs(z.real()), std::abs(z.imag())), 2) + std::conj(c);
         });
       }}};
  for (const Type& type : types) {
    CAPTURE(type.settings);
    const Scene scene =
        par_scene(type.settings +
                  " maxiter=600 inside=7 corners=.1/.9/.3/.9 colors=" + loud_packed_colours());
    CHECK(share_coloured_as(scene, [&](double u, double v) {
            const int count = type.count({0.5 + 0.4 * u, 0.6 + 0.3 * v});
            return loud_colour(count == 0 ? 7 : 1 + (count - 1) % 255);
          }) > 0.98);
  }
}

TEST_CASE("Far from the set, a Fractint picture has its first colour", "[engine]") {
  const Scene scene = par_scene("type=julia colors=" + loud_packed_colours());
  CHECK(share_coloured_as(scene, [](double u, double v) {
          const int steps = steps_to_leave({2 * u, 1.5 * v}, 150,
                                           [](Plane z, int) { return z * z + Plane(0.3, 0.6); });
          return loud_colour(std::max(1, steps - 1));
        }) > 0.99);
}

TEST_CASE("Fractint's logmap spreads the palette once up to the limit", "[engine]") {
  for (const int logmap : {1, 20, -20}) {
    Scene scene = par_scene(fmt::format("maxiter=9000 logmap={} colors=000000<253>zzz", logmap));
    scene.width = scene.height = 8;
    const engine::Shader shader(scene.look, {{}, 8, 8, 2});
    for (const int count : {800, 3000, 8000}) {
      const double past = count - (logmap == 1 ? 0 : 20);
      const double span = 9000 - (logmap == 1 ? 0 : 20);
      const double share = logmap > 0 ? std::log(past) / std::log(span) : std::sqrt(past / span);
      const Rgb light = shaded_by(shader, {{count + 1, 0.5F, 0, {9, 0}}}).front();
      CHECK(std::abs(255 * srgb_of(light[0]) - 252 * share) < 4);
    }
  }
}

TEST_CASE("A .par gives the entry that is named, or the first that can be drawn", "[engine]") {
  const TempFolder folder;
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    const std::string path =
        write_file(folder / "a.par",
                   "\xEF\xBB\xBF" + boost::replace_all_copy(kSamplePar, "\n", ending) + "\x1a");
    const SceneFile file = read_scene_file(path);
    CHECK(file.entries == std::vector<std::string>{"Newt", "Sea-Horse", "dust"});
    CHECK(file.scene.re == "-0.743643887037158704752191506114774");
    CHECK(std::stod(file.scene.zoom) == 2.5e20);
    REQUIRE(file.warnings.size() == 1);
    CHECK_THAT(file.warnings[0], mentions("this is 'Sea-Horse'"));
    // A blend's colours lie on the VGA's 64 levels.
    CHECK(std::vector(file.scene.look.gradient.begin(), file.scene.look.gradient.begin() + 9) ==
          std::vector<uint32_t>{0xfcfc00, 0xfcfc00, 0xa8a854, 0xa8a854, 0x5454a8, 0x5454a8,
                                0x0000fc, 0x0000fc, 0xa0a0a0});
    CHECK(read_scene_entry(path, "sea-horse").warnings.empty());
    CHECK(read_scene_entry(path, "dust").scene.julia.value().im == "0.6");
    CHECK_THROWS_WITH(read_scene_entry(path, "Newt"), mentions("'Newt'") && mentions("'newton'"));
    CHECK_THROWS_WITH(read_scene_entry(path, "Frog"), mentions("'Frog'") && mentions("'dust'"));
    CHECK_THROWS_WITH(read_look_entry(path, "dust"), mentions("colors"));
  }
  CHECK(par_scene("inside=0 colors=#12ab9F000").look.interior == 0x12ab9f);
  CHECK_THROWS_WITH(read_scene_entry(write_file(folder / "a.kfr", kSampleKfr), "a"),
                    mentions("entry"));

  const std::string named = write_file(folder / "b.par", "b { inside=5 colors=@C:\\MAPS\\LOUD }");
  CHECK_THAT(read_scene_file(named).warnings.at(0), mentions("LOUD"));
  write_file(folder / "loud.map", loud_map());
  CHECK(load_scene(named).look.interior == loud_colour(5));
}

TEST_CASE("A XaoS view keeps its corners, in any plane that is flat enough", "[engine]") {
  const Scene scene = scene_in(kSampleXpf);
  CHECK((scene.power == 3 && scene.iterations == 900));
  // Here the width decides, and the imaginary axis points down.
  const auto screen = [](double u, double v) {
    return Plane(u, -v * 9 / 16) * std::polar(1e-3, -std::numbers::pi / 6);
  };
  check_corners(scene, [&](double u, double v) { return Plane(0.25, -0.5) + screen(u, v); });

  const auto of_lambda = [](Plane w) { return w / 2.0 - w * w / 4.0; };
  const std::vector<std::function<Plane(Plane)>> planes = {
      [](Plane w) { return 1.0 / w; },
      [](Plane w) { return 1.0 / w + 0.25; },
      of_lambda,
      [&](Plane w) { return of_lambda(1.0 / w); },
      [&](Plane w) { return of_lambda(1.0 / w + 1.0); },
      [](Plane w) { return 1.0 / w - 1.40115; }};
  for (size_t plane = 1; plane <= planes.size(); ++plane) {
    const std::string text = fmt::format("{}(plane {})", kSampleXpf, plane);
    check_corners(
        scene_in(text + "(view 0.25 -0.5 2e-6 1e-6)"),
        [&](double u, double v) {
          return planes[plane - 1](Plane(0.25, -0.5) + screen(u, v) / 1e3);
        },
        1e-5);
    CHECK_THROWS_WITH(scene_in(text + "(view 0.25 -0.5 1 1)"), mentions("plane"));
  }
  const Scene julia = scene_in("(formula 'mbar)(julia #t)(juliaseed 0.1 -0.2)");
  CHECK((julia.formula == "tricorn" && julia.julia.value().im == "-0.2"));
  CHECK(scene_in("(initstate)(perturbation 0.1 -2E-1)").start == "p+0.1-2e-1i");
  CHECK(scene_in("(formula 'mlambda)").start == "0+0.5");
}

TEST_CASE("Each of MDZ's fractals is drawn in MDZ's own colours", "[engine]") {
  const auto folded = [](Plane z, bool re, bool im) {
    return Plane(re ? std::abs(z.real()) : z.real(), im ? std::abs(z.imag()) : z.imag());
  };
  const std::vector<std::string> names = {"mandelbrot", "burning ship", "generalized celtic",
                                          "mandel-celtic hybrid"};
  for (size_t fractal = 0; fractal < names.size(); ++fractal) {
    for (const bool is_julia : {false, true}) {
      CAPTURE(names[fractal], is_julia);
      const Scene scene = scene_in(mdz_text(fmt::format(
          "family {}\nfractal {}\ncolour-scale 3\ncolour-interpolate no\npalette-offset 200\n"
          "cx -0.4\ncy 0.1\nsize 2.4\njulia-real -0.8\njulia-imag -0.3",
          is_julia ? "julia" : "mandelbrot", names[fractal])));
      CHECK(share_coloured_as(scene, [&](double u, double v) {
              const Plane point(-0.4 + 1.2 * u, 0.1 + 0.9 * v);
              const int count = steps_to_leave(point, 40, [&](Plane z, int step) {
                const bool folds_re = fractal == 2 || (fractal == 3 && step % 2 == 1);
                return folded(z * z, folds_re, fractal == 1) +
                       (is_julia ? Plane(-0.8, -0.3) : point);
              });
              return count == 0 ? 0 : loud_colour((3 * count + 200) % 255);
            }) > 0.99);
    }
  }
}

TEST_CASE("Palette files give their colours", "[engine]") {
  CHECK(
      colours_in("\xEF\xBB\xBF; mine\r\n  0 0 0 black, 1 2 3\r\n\r\n256\t128 1; x\r\n\x1a junk") ==
      std::vector<uint32_t>{0, 0xff8001});

  const std::vector<uint32_t> dawn = colours_in(kSampleUgr);
  REQUIRE(dawn.size() == 400);
  CHECK((dawn[300] == 0xff0000 && dawn[100] == 0x0000ff && dawn[140] == 0x3300cc &&
         dawn[60] == 0x3300cc));
  const SceneFile dusk =
      engine::parse_any_scene(kSampleUgr, engine::Wanted::kLook, {}, "late dusk");
  CHECK((dusk.is_palette && dusk.warnings.size() == 1));
  // Halfway from a flat 0 to 100 with a slope of 1, a cubic is at 37.5.
  CHECK((dusk.scene.look.gradient[50] == 0x260000 && dusk.scene.look.gradient[200] == 0xc80000));

  // At 1/8, halfway to the middle, and at 5/8, halfway from there to the end.
  const std::vector<std::array<double, 2>> shares = {
      {0.25, 0.75},
      {std::sqrt(0.125), std::sqrt(0.625)},
      {0.5 - std::sqrt(0.125), 0.5 + std::sqrt(0.125)},
      {std::sqrt(7) / 4, std::sqrt(15) / 4},
      {1 - std::sqrt(15) / 4, 1 - std::sqrt(7) / 4},
      {0, 1}};
  for (int curve = 0; curve < std::ssize(shares); ++curve) {
    const Look look = scene_in(ggr_text(curve, 0)).look;
    REQUIRE((look.stops.size() == 513 && look.stops.back() == 1));
    CHECK(look.gradient[64] == 0x010101 * std::llround(255 * shares[curve][0]));
    CHECK(look.gradient[320] == 0x010101 * std::llround(255 * shares[curve][1]));
  }
  CHECK(colours_in(ggr_text(0, 1, "1 0 0 1 0 0 1 1"))[128] == 0x00ff00);
  CHECK(colours_in(ggr_text(0, 2, "1 0 0 1 0 0 1 1"))[128] == 0xff00ff);
  const Look wheel = scene_in(ggr_text(0, 1, "1 0 0 1 1 0 0 1")).look;
  CHECK((wheel.stops.empty() && wheel.gradient[128] == 0x00ffff));
}

TEST_CASE("What these programs' files have wrong or foreign is refused by name", "[engine]") {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"a { type=formula formulaname=Cardioid }", "'Cardioid'"},
           {"a { type=ifs }\nb { type=plasma }", "none of its 2 entries"},
           {"a { type=manzpower params=0/0/2.5 }", "power"},
           {"a { type=julzpower params=0/0/2/1 }", "complex"},
           {"a { reset invert=1/0/0 }", "invert"},
           {"a { corners=0/0/0/1 }", "no area"},
           {"a { corners=0/1/0 }", "4 or 6"},
           {"a { corners=0/1e999999999999/0/1 }", "farther"},
           {"a { center-mag=0/0/-1 }", "magnification"},
           {"a { center-mag=0/0.123\n456/7 }", "backslash"},
           {"a { center-mag=0/0/1", "cut short"},
           {"a { colors=000<300>zzz }", "colors"},
           {"a { colors=000<5> }", "blend"},
           {"a { colors=000z!z }", "'z!z'"},
           {"(formula 'barnsley)", "'barnsley'"},
           {"(formula 'user)(usrform \"sin(z); c\")", "sin(z); c"},
           {"(initstate)(morphview 0 0 1 1)", "animation"},
           {"(view 0 0 1", "cut short"},
           {"(view 0,5 0 1 1)", "point"},
           {mdz_text("family mandelbrot\nfractal newton"), "'newton'"},
           {mdz_text("cx 0\ncy 0"), "size"},
           {"0 0 0\n0 0 300\n", "colour 2"},
           {"a {\ngradient:\n color=5 }", "index"},
           {"GIMP Gradient\n2\n0 .5 1 0 0 0 1 1 1 1 1 0 0\n", "1 of its 2"},
           {ggr_text(9, 0), "segment 1"}}) {
    CAPTURE(text.substr(0, 60));
    CHECK_THROWS_WITH(scene_in(text), mentions(cause));
  }
}

TEST_CASE("A damaged file of any of these kinds opens or is refused", "[engine]") {
  std::mt19937 random(3);
  const std::string marks = "{}()<>\"\\/;=@# \n-.e09";
  int opened = 0;
  for (const std::string& sample : {kSamplePar, kSampleUgr, kSampleXpf, ggr_text(1, 1),
                                    mdz_text("cx 0\ncy 0\nsize 1").substr(0, 200)}) {
    for (int trial = 0; trial < 200; ++trial) {
      std::string text = sample;
      for (int change = 0; change <= trial % 3; ++change)
        text[random() % text.size()] = marks[random() % marks.size()];
      if (trial % 4 == 0) text.resize(random() % text.size());
      CAPTURE(text);
      try {
        opened += to_toml(scene_in(text)).empty() ? 0 : 1;
      } catch (const InputError& error) {
        CHECK(!std::string(error.what()).empty());
      }
    }
  }
  CHECK(opened > 100);
}

TEST_CASE("--entry chooses a place or a gradient, and a palette changes only colours",
          "[command]") {
  const TempFolder folder;
  const std::string par = write_file(folder / "a.par", kSamplePar);
  const std::string ugr = write_file(folder / "a.ugr", kSampleUgr);
  const std::string own = write_file(folder / "a.toml", "re = 0.25\ncycles = 3\n");
  const auto converted = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"convert", "-o", folder / "out.toml"});
    REQUIRE(run_hadal(words).status == 0);
    return load_scene(folder / "out.toml");
  };
  const std::vector<uint32_t> dusk = read_look_entry(ugr, "Late dusk").scene.look.gradient;
  const Scene both = converted({par, "--entry=dust", "--look=" + ugr, "--look-entry=Late dusk"});
  CHECK((both.julia && both.look.gradient == dusk));
  const Scene recoloured = converted({own, "--look=" + ugr, "--entry=Late dusk"});
  CHECK((recoloured.look.cycles == 3 && recoloured.look.gradient == dusk));
  CHECK(run_hadal({"convert", own, "--entry=dust", "-o", folder / "b.toml"}).status == 2);
  CHECK_THAT(run_hadal({"info", par}).out, mentions("Fractint") && mentions("'Newt'"));
}

}  // namespace hadal::test
