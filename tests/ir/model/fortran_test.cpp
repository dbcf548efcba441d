// A model's Fortran/functions.f.
#include <cmath>

#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

std::complex<double> fortran_value(const std::string& source, const std::string& formula) {
  return Parameters(ToyModel().add("Fortran/functions.f", source).load())
      .evaluate(parse_expression(formula, {}), {});
}

std::complex<double> value_of_body(const std::string& body) {
  return fortran_value("      double complex function f(z)\n      double complex z\n" + body + "\n      end",
                       "f(x)");
}

}  // namespace

TEST_CASE("a Fortran function is read with its helpers, common blocks and conditions") {
  const std::string source = R"(C     A running width
      subroutine constants(half)
      implicit none
      DOUBLE PRECISION M, G, half
      COMMON /SHAPE/ M, G
      M = 1.5D0   ! the pole
      G = 2.5d-1
      half = 0.5d0
      end

      double complex function LineShape(S)
      double complex S, pole
      external pole
      LineShape = pole(S, 2)
     &          * (0d0, 1d0)
      END FUNCTION

	complex*16 function pole(s, mode)
      real*8 s, mass, width, half, w
      integer mode
      common/shape/mass,width
      call constants(half)
      if (s .lt. 0.) then
        pole = -1
        return
      else if (s.gt.1.and.mode.eq.2) then
        w = width*dsqrt(s)
      else
        w = 0
      end if
      if (mode /= 2) w = 7
      pole = half/dcmplx(s - mass**2, w)
      end
)";
  CHECK(close(fortran_value(source, "LineShape(x + 5j)"),
              std::complex(0., 0.5) / std::complex(-0.25, 0.25 * std::sqrt(2))));
  CHECK(close(fortran_value(source, "LINESHAPE(x/4)"), {0, 0.5 / -1.75}));
  CHECK(close(fortran_value(source, "lineshape(-x)"), {0, -1}));
}

TEST_CASE("Fortran's arithmetic and the model's parameters keep their meaning") {
  CHECK(value_of_body("      f = 7/2*z + 1/2") == 6.0);
  CHECK(value_of_body("      f = 0.1") == static_cast<double>(0.1F));
  CHECK(value_of_body("      n = 2.7d0\n      r = z + (1d0,1d0)\n      f = n*r") == 6.0);
  CHECK(value_of_body(
            "      include 'input.inc'\n      f = mdl_ms*max(1d0, dble(z), -3d0)*sign(1d0, -dble(z))") ==
        -100.0);
  CHECK(value_of_body(
            "      real*8, parameter :: a = 4d0\n      data b, c /1d0, 2d0/\n      f = a + b + c") == 7.0);
}

TEST_CASE("Fortran that is no formula is refused when it is called") {
  expect_user_error([] { value_of_body("      f = 0\n      do i = 1, 3\n      end do"); },
                    "functions.f:4: only declarations");
  expect_user_error([] { value_of_body("      real*8 p(4)\n      p(1) = 1"); }, "arrays");
  expect_user_error([] { value_of_body("      f = unset"); }, "'unset' has no value");
  expect_user_error([] { value_of_body("      f = f(z)"); }, "nested more than");
  expect_user_error([] { value_of_body("      if (z.eq.1) then\n      f = 1"); }, "has no end");
  std::string doubling = "      f = z";
  for (int k = 0; k < 40; ++k) doubling += "\n      f = f*f";
  expect_user_error([&] { value_of_body(doubling); }, "too large");
  CHECK(fortran_value("this is ) no ( Fortran\n      end\n      function", "x") == 2.0);
}

}  // namespace feynjit::testing
