! What the Fortran example leaves out. It writes its input files into the current folder.
program fortran_test
  use, intrinsic :: iso_c_binding
  use feynjit
  implicit none
  integer, parameter :: n = 5
  type(feynjit_process) :: process, copy, stale
  real(c_double) :: momenta(4, 4, n), alpha_s(n), values(n), again(n), one, grid(n, 2)
  real(c_double) :: parts(16, n), shares(3, n), weighted(n), at_helicity(n), errors(n), orders(3, n), gain
  integer(c_int8_t) :: event_status(n)
  integer(c_int64_t), allocatable :: codes(:)
  complex(c_double_complex) :: mass, width, amplitudes(2, 16, n)
  real(c_double), allocatable :: masses(:)
  character(:), allocatable :: name
  integer :: status, gluons, k, helicity(n), colour(n), diagram(n)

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

  call process%evaluate(momenta, again, status, alpha_s, gluons, colour_channel=spread(1, 1, n), &
                        random_colour=spread(0.5d0, 1, n), random_diagram=spread(1d0, 1, n), diagram=diagram, &
                        colour=colour, errors=errors)
  call require(all(diagram == 3) .and. all(colour == 2), "the last diagram, with the first one's colour")
  call require(all(errors > 0 .and. errors < 1d-10), "the errors")
  call process%evaluate(momenta, again, status, alpha_s, gluons, channel=[1, 2, 9, 3, 0], weighted=weighted, &
                        event_status=event_status)
  call require(all(event_status == merge(fj_event_bad_channel, fj_event_ok, [1, 2, 3, 4, 5] == 3)), "a bad event")

  call process%clone(copy, status)
  call copy%set_parameter("MT", 170d0, status)
  call copy%query_reals("masses", masses, status, gluons)
  call process%get_parameter("MT", mass, status)
  call require(masses(3) == 170 .and. mass == 173, "a clone's own parameters")
  call copy%evaluate(momenta, again, status, alpha_s, gluons)
  call refused("off shell")
  call copy%set_parameter("MT", real(mass), status)
  call copy%set_parameter("WT", 9d0, status)
  call copy%evaluate(momenta, again, status, alpha_s, gluons)
  call process%get_parameter("WT", width, status)
  call process%scan(["WT"], reshape([real(width), 9d0], [1, 2]), momenta, grid, status, alpha_s, gluons)
  call require(near(grid(:, 1), values) .and. near(grid(:, 2), again), "a scan")

  call copy%close(status)
  call write_file("card.dat", ["generate u u~ > t t~ QED=2"])
  call copy%set_option("orders", "on", status)
  call copy%set_option("backend", "interpreter", status)
  call copy%load_file("card.dat", status)
  call copy%query_integers("incoming", codes, status)
  call require(all(codes == [2, -2]), "a card's file")
  call copy%evaluate(momenta, again, status, orders=orders)
  call require(near(sum(orders, 1), again), "the orders")
  call copy%tune(0.1d0, status, gain)
  call require(gain >= 1, "the gain of tuning")
  call copy%tune(-1d0, status)
  call refused("above zero")
  call copy%close(status)

  call write_file("diagrams.txt", ["1 3,4:21 | 1 2", "2 2,4:6 | 1   ", "3 2,3:6 | 2   "])
  call write_file("flows.txt", ["501,502 502,503 501,0 0,503", "502,503 501,502 501,0 0,503"])
  call write_file("helicities.txt", [(row_of_helicities(k), k=15, 0, -1)])
  call process%read_numbering(".", status, gluons)
  call process%evaluate(momenta, again, status, alpha_s, gluons, fixed_helicity=spread(14, 1, n), &
                        at_helicity=at_helicity)
  call require(near(at_helicity, parts(3, :)), "the helicities in reverse order")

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

  subroutine write_file(path, lines)
    character(*), intent(in) :: path, lines(:)
    integer :: unit
    open (newunit=unit, file=path)
    write (unit, "(a)") lines
    close (unit)
  end subroutine

  character(12) function row_of_helicities(bits)
    integer, intent(in) :: bits
    write (row_of_helicities, "(4i3)") merge(1, -1, btest(bits, [3, 2, 1, 0]))
  end function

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
