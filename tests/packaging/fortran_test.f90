! What the Fortran example leaves out.
program fortran_test
  use, intrinsic :: iso_c_binding
  use feynjit
  implicit none
  integer, parameter :: n = 5
  type(feynjit_process) :: process, copy, stale
  real(c_double) :: momenta(4, 4, n), alpha_s(n), values(n), again(n), one, grid(n, 2)
  real(c_double) :: parts(16, n), shares(3, n), weighted(n), at_helicity(n)
  complex(c_double_complex) :: mass, amplitudes(2, 16, n)
  real(c_double), allocatable :: masses(:)
  character(:), allocatable :: name
  integer :: status, gluons, helicity(n), colour(n)

  call process%set_option("diagrams-per-group", "2", status)
  call process%load("p p > t t~", status)
  call process%find_subprocess("g g > t t~", gluons, status)
  call process%query_text("name", name, status, gluons)
  call require(name == "g g > t t~", "a subprocess by name")
  call process%random_events(momenta, alpha_s, status, seed=3, energy=700d0, subprocess=gluons)
  call require(all(momenta(1, 1, :) == 350), "the energy")
  call process%evaluate(momenta, values, status, alpha_s, gluons)
  call require(all(values > 0), "a batch")
  call process%evaluate(momenta(:, :, 2), one, status, alpha_s(2), gluons)
  call require(one == values(2), "one event")
  call process%evaluate(reshape(momenta, [n, 4, 4], order=[2, 3, 1]), again, status, alpha_s, gluons, &
                        events_first=.true.)
  call require(all(again == values), "the events first")

  call process%evaluate(momenta, again, status, alpha_s, gluons, channel=spread(2, 1, n), &
                        fixed_helicity=spread(3, 1, n), random_helicity=spread(0d0, 1, n), weighted=weighted, &
                        at_helicity=at_helicity, helicity=helicity, colour=colour, shares=shares, &
                        helicity_values=parts, amplitudes=amplitudes)
  call require(near(sum(parts, 1), values) .and. near(at_helicity, parts(3, :)), "the helicities' parts")
  call require(near(weighted, values*shares(2, :)), "the weighted value")
  call require(all(helicity == 1) .and. all(colour > 0), "the picks")
  call require(near(sum(abs(amplitudes(:, 3, :))**2, 1)*16/3 - real(amplitudes(1, 3, :)* &
                                                                conjg(amplitudes(2, 3, :)))*4/3, 256*parts(3, :)), &
               "the amplitudes")

  call process%clone(copy, status)
  call copy%set_parameter("MT", 170d0, status)
  call copy%query_reals("masses", masses, status, gluons)
  call process%get_parameter("MT", mass, status)
  call require(masses(3) == 170 .and. mass == 173, "a clone's own parameters")
  call copy%evaluate(momenta, again, status, alpha_s, gluons)
  call process%scan(["MT"], reshape([173d0, 170d0], [1, 2]), momenta, grid, status, alpha_s, gluons)
  call require(near(grid(:, 1), values) .and. near(grid(:, 2), again), "a scan")

  call process%evaluate(momenta, values, status)
  call refused("9 subprocesses")
  call process%evaluate(momenta(:, :3, :), values, status, subprocess=gluons)
  call refused("have 3 legs")
  call process%evaluate(momenta, values(2:), status, subprocess=gluons)
  call refused("wrong shape")
  call process%evaluate(momenta, values, status, subprocess=gluons, shares=parts)
  call refused("wrong shape")
  call process%read_param_card("absent.dat", status)
  call refused("absent.dat")
  stale = process
  call process%close(status)
  call stale%evaluate(momenta, values, status, subprocess=gluons)
  call refused("closed")
  call process%load("generate g g > g g; generate g g > t t~", status)
  name = feynjit_warnings()
  call require(index(name, "discards") > 0, "a warning")

contains

  logical function near(a, b)
    real(c_double), intent(in) :: a(:), b(:)
    near = all(abs(a - b) <= 1d-11*abs(b))
  end function

  subroutine require(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition .and. status == fj_ok) return
    print *, "failed: ", what, " ", feynjit_message(status)
    error stop
  end subroutine

  subroutine refused(text)
    character(*), intent(in) :: text
    character(:), allocatable :: message
    message = feynjit_message(status)
    status = fj_ok
    call require(index(message, text) > 0, "'"//message//"' lacks '"//text//"'")
  end subroutine

end program
