! g g > t t~ g at three random events, with a top mass of 172.5 GeV.
program main
  use feynjit
  implicit none
  type(feynjit_process) :: process
  double precision :: momenta(0:3, 5, 3), alpha_s(3), values(3)
  integer :: status

  call process%load("g g > t t~ g", status)
  if (status == fj_ok) call process%set_parameter("MT", 172.5d0, status)
  if (status == fj_ok) call process%random_events(momenta, alpha_s, status)
  if (status == fj_ok) call process%evaluate(momenta, values, status, alpha_s=alpha_s)
  if (status /= fj_ok) then
    print *, feynjit_message(status)
    error stop
  end if
  print "(es22.16)", values
  call process%close(status)
end program
