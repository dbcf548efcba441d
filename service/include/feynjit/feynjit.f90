! feynjit for Fortran 2008, over feynjit.h, whose rules hold here too. Compile this file with your program: a .mod
! file would suit one compiler only.
!
! Every procedure sets `status` to fj_ok, or else to a code that feynjit_message explains. `subprocess` is a number
! from find_subprocess, and may be left out if the card has only one.
module feynjit
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: feynjit_message, feynjit_warnings

  integer, parameter, public :: fj_ok = 0, fj_system_error = 1, fj_user_error = 2, fj_internal_error = 3
  integer, parameter, public :: fj_wrong_shape = -1
  ! For event_status.
  integer, parameter, public :: fj_event_ok = 0, fj_event_bad_input = 1, fj_event_not_finite = 2, &
                                fj_event_bad_channel = 3, fj_event_bad_random_number = 4, fj_event_bad_helicity = 5, &
                                fj_event_bad_momenta = 6

  ! As the value of a width, it stands for Auto. These are the bits of minus infinity.
  real(c_double), parameter, public :: fj_auto = transfer(-4503599627370496_c_int64_t, 1.0_c_double)

  ! A copy names the same process; clone makes another.
  type, public :: feynjit_process
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: set_option, load, load_file, clone, close => close_process
    procedure :: find_subprocess, query_integers, query_reals, query_text
    procedure :: read_param_card, set_parameter, get_parameter, get_decays, read_numbering
    procedure :: tune, random_events, scan => scan_points
    procedure, private :: evaluate_event, evaluate_batch
    generic :: evaluate => evaluate_event, evaluate_batch
  end type

  type, bind(c) :: fj_events
    integer(c_size_t) :: size = 0, count = 0, legs = 0
    type(c_ptr) :: momenta = c_null_ptr
    integer(c_size_t) :: event_stride = 0, leg_stride = 0, component_stride = 0
    integer(c_int64_t) :: flags = 0
    type(c_ptr) :: stream = c_null_ptr, alpha_s = c_null_ptr, subprocess = c_null_ptr, channel = c_null_ptr, &
                   colour_channel = c_null_ptr, helicity = c_null_ptr, random_helicity = c_null_ptr, &
                   random_colour = c_null_ptr, random_diagram = c_null_ptr
    integer(c_size_t) :: parameter_count = 0
    type(c_ptr) :: parameter_names = c_null_ptr, parameters = c_null_ptr
  end type

  type, bind(c) :: fj_rows
    type(c_ptr) :: data = c_null_ptr
    integer(c_size_t) :: event_stride = 0, entry_stride = 0
  end type

  type, bind(c) :: fj_results
    integer(c_size_t) :: size = 0
    type(c_ptr) :: values = c_null_ptr, status = c_null_ptr, orders = c_null_ptr, weighted = c_null_ptr, &
                   at_helicity = c_null_ptr, helicity = c_null_ptr, colour = c_null_ptr, diagram = c_null_ptr
    type(fj_rows) :: shares, helicity_values, amplitudes
    type(c_ptr) :: errors = c_null_ptr
    type(fj_rows) :: flow_values
    type(c_ptr) :: sampled = c_null_ptr, sampled_helicity = c_null_ptr, weighted_at_helicity = c_null_ptr, &
                   colour_at_helicity = c_null_ptr, diagram_at_helicity = c_null_ptr
    type(fj_rows) :: shares_at_helicity
    type(fj_rows) :: polynomial, polynomial_at_helicity
    type(fj_rows) :: d_momenta, d_four_momenta, d_parameters
    type(fj_rows) :: colour_correlated, density, spin_correlated
  end type

  type, bind(c) :: fj_points
    integer(c_size_t) :: size, count, name_count
    type(c_ptr) :: names, values
    integer(c_size_t) :: begin = 0, end = 0
  end type

  type, bind(c) :: fj_decays
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: pdg = 0
    type(c_ptr) :: name = c_null_ptr
    real(c_double) :: width = 0, error = 0, left_out = 0
    type(c_ptr) :: note = c_null_ptr, slha = c_null_ptr
    integer(c_size_t) :: count = 0
    type(c_ptr) :: products = c_null_ptr, widths = c_null_ptr, errors = c_null_ptr
  end type

  type, bind(c) :: fj_random
    integer(c_size_t) :: size = 0, count = 0
    integer(c_int64_t) :: first = 0, seed = 1
    real(c_double) :: energy = 0
    integer(c_int64_t) :: flags = 0
  end type

  abstract interface
    type(c_ptr) function gives_text() bind(c)
      import
    end function
    integer(c_int32_t) function takes_path(process, path) bind(c)
      import
      type(c_ptr), value :: process
      character(kind=c_char), intent(in) :: path(*)
    end function
    integer(c_int32_t) function takes_two_texts(process, first, second) bind(c)
      import
      type(c_ptr), value :: process
      character(kind=c_char), intent(in) :: first(*), second(*)
    end function
    integer(c_int32_t) function gives_numbers(process, subprocess, key, values, count) bind(c)
      import
      type(c_ptr), value :: process
      integer(c_int32_t), value :: subprocess
      character(kind=c_char), intent(in) :: key(*)
      type(c_ptr), intent(out) :: values
      integer(c_size_t), intent(out) :: count
    end function
  end interface

  procedure(gives_text), bind(c, name="fj_last_error") :: fj_last_error
  procedure(gives_text), bind(c, name="fj_take_warnings") :: fj_take_warnings
  procedure(takes_path), bind(c, name="fj_load_file") :: fj_load_file
  procedure(takes_path), bind(c, name="fj_read_param_card") :: fj_read_param_card
  procedure(takes_two_texts), bind(c, name="fj_load_text") :: fj_load_text
  procedure(takes_two_texts), bind(c, name="fj_set_option") :: fj_set_option
  procedure(gives_numbers), bind(c, name="fj_query_integers") :: fj_query_integers
  procedure(gives_numbers), bind(c, name="fj_query_reals") :: fj_query_reals

  interface
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
    integer(c_int32_t) function fj_create(process) bind(c)
      import
      type(c_ptr), intent(out) :: process
    end function
    integer(c_int32_t) function fj_clone(process, copy) bind(c)
      import
      type(c_ptr), value :: process
      type(c_ptr), intent(out) :: copy
    end function
    integer(c_int32_t) function fj_close(process) bind(c)
      import
      type(c_ptr), value :: process
    end function
    integer(c_int32_t) function fj_find_subprocess(process, name, subprocess) bind(c)
      import
      type(c_ptr), value :: process, name
      integer(c_int32_t), intent(inout) :: subprocess
    end function
    integer(c_int32_t) function fj_query_text(process, subprocess, key, text) bind(c)
      import
      type(c_ptr), value :: process
      integer(c_int32_t), value :: subprocess
      character(kind=c_char), intent(in) :: key(*)
      type(c_ptr), intent(out) :: text
    end function
    integer(c_int32_t) function fj_set_parameters(process, count, names, values) bind(c)
      import
      type(c_ptr), value :: process
      integer(c_size_t), value :: count
      type(c_ptr), intent(in) :: names(*)
      real(c_double), intent(in) :: values(*)
    end function
    integer(c_int32_t) function fj_get_parameter(process, name, re, im) bind(c)
      import
      type(c_ptr), value :: process
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(inout) :: re, im
    end function
    integer(c_int32_t) function fj_get_decays(process, particle, decays) bind(c)
      import
      type(c_ptr), value :: process
      character(kind=c_char), intent(in) :: particle(*)
      type(fj_decays), intent(inout) :: decays
    end function
    integer(c_int32_t) function fj_read_numbering(process, subprocess, folder) bind(c)
      import
      type(c_ptr), value :: process
      integer(c_int32_t), value :: subprocess
      character(kind=c_char), intent(in) :: folder(*)
    end function
    integer(c_int32_t) function fj_tune(process, subprocess, seconds, gain) bind(c)
      import
      type(c_ptr), value :: process
      integer(c_int32_t), value :: subprocess
      real(c_double), value :: seconds
      real(c_double), intent(out) :: gain
    end function
    integer(c_int32_t) function fj_evaluate(process, subprocess, events, results) bind(c)
      import
      type(c_ptr), value :: process
      integer(c_int32_t), value :: subprocess
      type(fj_events), intent(in) :: events
      type(fj_results), intent(in) :: results
    end function
    integer(c_int32_t) function fj_scan(process, subprocess, points, events, results) bind(c)
      import
      type(c_ptr), value :: process
      integer(c_int32_t), value :: subprocess
      type(fj_points), intent(in) :: points
      type(fj_events), intent(in) :: events
      type(fj_results), intent(in) :: results
    end function
    integer(c_int32_t) function fj_random_events(process, subprocess, request, momenta, alpha_s) bind(c)
      import
      type(c_ptr), value :: process
      integer(c_int32_t), value :: subprocess
      type(fj_random), intent(in) :: request
      real(c_double), intent(out) :: momenta(*), alpha_s(*)
    end function
  end interface

contains

  ! Call it before this thread's next failure.
  function feynjit_message(status) result(message)
    integer, intent(in) :: status
    character(:), allocatable :: message
    if (status == fj_ok) then
      message = ""
    else if (status == fj_wrong_shape) then
      message = "an array has the wrong shape: momenta are (4, legs, events), and the last index is the event's"
    else
      call from_c(fj_last_error(), message)
    end if
  end function

  ! Those of this thread since it last asked, each with a newline.
  function feynjit_warnings() result(warnings)
    character(:), allocatable :: warnings
    call from_c(fj_take_warnings(), warnings)
  end function

  subroutine set_option(self, key, value, status)
    class(feynjit_process), intent(inout) :: self
    character(*), intent(in) :: key, value
    integer, intent(out) :: status
    status = opened(self)
    if (status == fj_ok) status = fj_set_option(self%handle, to_c(key), to_c(value))
  end subroutine

  ! From a card's text, or just a process: "g g > t t~".
  subroutine load(self, text, status)
    class(feynjit_process), intent(inout) :: self
    character(*), intent(in) :: text
    integer, intent(out) :: status
    status = opened(self)
    if (status == fj_ok) status = fj_load_text(self%handle, to_c(text), to_c("process"))
  end subroutine

  subroutine load_file(self, path, status)
    class(feynjit_process), intent(inout) :: self
    character(*), intent(in) :: path
    integer, intent(out) :: status
    status = opened(self)
    if (status == fj_ok) status = fj_load_file(self%handle, to_c(path))
  end subroutine

  subroutine clone(self, copy, status)
    class(feynjit_process), intent(in) :: self
    type(feynjit_process), intent(out) :: copy
    integer, intent(out) :: status
    status = fj_clone(self%handle, copy%handle)
  end subroutine

  subroutine close_process(self, status)
    class(feynjit_process), intent(inout) :: self
    integer, intent(out) :: status
    status = fj_close(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine find_subprocess(self, name, subprocess, status)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(out) :: subprocess, status
    character(len=len_trim(name) + 1, kind=c_char), target :: text
    text = to_c(name)
    subprocess = -1
    status = fj_find_subprocess(self%handle, c_loc(text), subprocess)
  end subroutine

  ! These three take the keys of fj_query_integers and its kin. For a key of the whole card, give subprocess=0.
  subroutine query_integers(self, key, values, status, subprocess)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: key
    integer(c_int64_t), allocatable, intent(out) :: values(:)
    integer, intent(out) :: status
    integer, intent(in), optional :: subprocess
    integer(c_int64_t), pointer :: answer(:)
    type(c_ptr) :: first
    integer(c_size_t) :: count
    integer :: index
    call choose(self, subprocess, index, status)
    if (status == fj_ok) status = fj_query_integers(self%handle, index, to_c(key), first, count)
    if (status /= fj_ok) return
    call c_f_pointer(first, answer, [count])
    values = answer
  end subroutine

  subroutine query_reals(self, key, values, status, subprocess)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: key
    real(c_double), allocatable, intent(out) :: values(:)
    integer, intent(out) :: status
    integer, intent(in), optional :: subprocess
    real(c_double), pointer :: answer(:)
    type(c_ptr) :: first
    integer(c_size_t) :: count
    integer :: index
    call choose(self, subprocess, index, status)
    if (status == fj_ok) status = fj_query_reals(self%handle, index, to_c(key), first, count)
    if (status /= fj_ok) return
    call c_f_pointer(first, answer, [count])
    values = answer
  end subroutine

  subroutine query_text(self, key, text, status, subprocess)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: key
    character(:), allocatable, intent(out) :: text
    integer, intent(out) :: status
    integer, intent(in), optional :: subprocess
    type(c_ptr) :: answer
    integer :: index
    call choose(self, subprocess, index, status)
    if (status == fj_ok) status = fj_query_text(self%handle, index, to_c(key), answer)
    if (status == fj_ok) call from_c(answer, text)
  end subroutine

  subroutine read_param_card(self, path, status)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: path
    integer, intent(out) :: status
    status = fj_read_param_card(self%handle, to_c(path))
  end subroutine

  subroutine set_parameter(self, name, value, status)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer, intent(out) :: status
    character(len=len_trim(name) + 1, kind=c_char), target :: text
    text = to_c(name)
    status = fj_set_parameters(self%handle, 1_c_size_t, [c_loc(text)], [value])
  end subroutine

  subroutine get_parameter(self, name, value, status)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: name
    complex(c_double_complex), intent(out) :: value
    integer, intent(out) :: status
    real(c_double) :: re, im
    re = 0
    im = 0
    status = fj_get_parameter(self%handle, to_c(name), re, im)
    value = cmplx(re, im, c_double_complex)
  end subroutine

  ! The partial widths of a particle, by its name or its PDG code. products(:, k) has 0 in place of a third.
  subroutine get_decays(self, particle, products, widths, status)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: particle
    integer(c_int32_t), allocatable, intent(out) :: products(:, :)
    real(c_double), allocatable, intent(out) :: widths(:)
    integer, intent(out) :: status
    type(fj_decays) :: decays
    integer(c_int32_t), pointer :: codes(:, :)
    real(c_double), pointer :: numbers(:)
    decays%size = c_sizeof(decays)
    status = fj_get_decays(self%handle, to_c(particle), decays)
    allocate (products(3, decays%count), widths(decays%count))
    if (decays%count == 0) return
    call c_f_pointer(decays%products, codes, shape(products))
    call c_f_pointer(decays%widths, numbers, shape(widths))
    products(:, :) = codes
    widths(:) = numbers
  end subroutine

  subroutine read_numbering(self, folder, status, subprocess)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: folder
    integer, intent(out) :: status
    integer, intent(in), optional :: subprocess
    integer :: index
    call choose(self, subprocess, index, status)
    if (status == fj_ok) status = fj_read_numbering(self%handle, index, to_c(folder))
  end subroutine

  ! Uses and stores the fastest schedule found. The gain is its rate over the untuned one.
  subroutine tune(self, seconds, status, gain, subprocess)
    class(feynjit_process), intent(in) :: self
    real(c_double), intent(in) :: seconds
    integer, intent(out) :: status
    real(c_double), intent(out), optional :: gain
    integer, intent(in), optional :: subprocess
    real(c_double) :: found
    integer :: index
    found = 0
    call choose(self, subprocess, index, status)
    if (status == fj_ok) status = fj_tune(self%handle, index, seconds, found)
    if (present(gain)) gain = found
  end subroutine

  ! momenta(4, legs). It allocates nothing.
  subroutine evaluate_event(self, momenta, value, status, alpha_s, subprocess)
    class(feynjit_process), intent(in) :: self
    real(c_double), intent(in), contiguous, target :: momenta(:, :)
    real(c_double), intent(out), target :: value
    integer, intent(out) :: status
    real(c_double), intent(in), optional, target :: alpha_s
    integer, intent(in), optional :: subprocess
    type(fj_events) :: events
    type(fj_results) :: results
    integer :: index
    call choose(self, subprocess, index, status)
    call describe([size(momenta, 1), size(momenta, 2), 1], events, results, status)
    if (status /= fj_ok) return
    events%momenta = c_loc(momenta)
    if (present(alpha_s)) events%alpha_s = c_loc(alpha_s)
    results%values = c_loc(value)
    status = fj_evaluate(self%handle, index, events, results)
  end subroutine

  ! momenta(4, legs, events), or with events_first momenta(events, 4, legs). The optional arrays are those of
  ! fj_events and fj_results, with the event as their last index; the input `helicity` is fixed_helicity here, and
  ! the output `status` is event_status. Pass them by keyword.
  subroutine evaluate_batch(self, momenta, values, status, alpha_s, subprocess, events_first, channel, &
                            colour_channel, fixed_helicity, random_helicity, random_colour, random_diagram, &
                            event_status, orders, weighted, at_helicity, helicity, colour, diagram, shares, &
                            helicity_values, amplitudes, errors, flow_values, sampled, sampled_helicity, &
                            weighted_at_helicity, colour_at_helicity, diagram_at_helicity, shares_at_helicity, &
                            polynomial, polynomial_at_helicity, d_momenta, d_four_momenta, d_parameters, &
                            colour_correlated, density, spin_correlated)
    class(feynjit_process), intent(in) :: self
    real(c_double), intent(in), contiguous, target :: momenta(:, :, :)
    real(c_double), intent(out), optional, contiguous, target :: values(:)
    integer, intent(out) :: status
    integer, intent(in), optional :: subprocess
    logical, intent(in), optional :: events_first
    real(c_double), intent(in), optional, contiguous, target, dimension(:) :: alpha_s, random_helicity, &
                                                                              random_colour, random_diagram
    integer(c_int32_t), intent(in), optional, contiguous, target :: channel(:), colour_channel(:), fixed_helicity(:)
    integer(c_int8_t), intent(out), optional, contiguous, target :: event_status(:)
    real(c_double), intent(out), optional, contiguous, target :: weighted(:), at_helicity(:), orders(:, :), &
                                                                 shares(:, :), helicity_values(:, :), errors(:)
    integer(c_int32_t), intent(out), optional, contiguous, target :: helicity(:), colour(:), diagram(:)
    real(c_double), intent(out), optional, contiguous, target :: flow_values(:, :), sampled(:), &
                                                                 weighted_at_helicity(:), shares_at_helicity(:, :)
    integer(c_int32_t), intent(out), optional, contiguous, target :: sampled_helicity(:), colour_at_helicity(:), &
                                                                     diagram_at_helicity(:)
    real(c_double), intent(out), optional, contiguous, target :: polynomial(:, :), polynomial_at_helicity(:, :)
    real(c_double), intent(out), optional, contiguous, target :: d_momenta(:, :, :), d_four_momenta(:, :, :), &
                                                                 d_parameters(:, :)
    complex(c_double_complex), intent(out), optional, contiguous, target :: amplitudes(:, :, :)
    ! density(j, i, event) is row i and column j.
    complex(c_double_complex), intent(out), optional, contiguous, target :: density(:, :, :)
    real(c_double), intent(out), optional, contiguous, target :: colour_correlated(:, :, :), spin_correlated(:, :, :, :)
    type(fj_events) :: events
    type(fj_results) :: results
    integer :: index, extents(3), n

    call choose(self, subprocess, index, status)
    extents = shape(momenta)
    if (present(events_first)) then
      if (events_first) then
        extents = extents([2, 3, 1])
        events%event_stride = 1
        events%component_stride = extents(3)
      end if
    end if
    call describe(extents, events, results, status)
    n = extents(3)
    if (present(values)) then
      if (size(values) /= n) status = fj_wrong_shape
    end if
    if (status /= fj_ok .or. n == 0) return

    events%momenta = c_loc(momenta)
    if (present(values)) results%values = c_loc(values)
    if (present(alpha_s)) call attach(events%alpha_s, c_loc(alpha_s), shape(alpha_s))
    if (present(channel)) call attach(events%channel, c_loc(channel), shape(channel))
    if (present(colour_channel)) call attach(events%colour_channel, c_loc(colour_channel), shape(colour_channel))
    if (present(fixed_helicity)) call attach(events%helicity, c_loc(fixed_helicity), shape(fixed_helicity))
    if (present(random_helicity)) call attach(events%random_helicity, c_loc(random_helicity), shape(random_helicity))
    if (present(random_colour)) call attach(events%random_colour, c_loc(random_colour), shape(random_colour))
    if (present(random_diagram)) call attach(events%random_diagram, c_loc(random_diagram), shape(random_diagram))
    if (present(event_status)) call attach(results%status, c_loc(event_status), shape(event_status))
    if (present(orders)) call attach(results%orders, c_loc(orders), shape(orders), ["orders"])
    if (present(errors)) call attach(results%errors, c_loc(errors), shape(errors))
    if (present(weighted)) call attach(results%weighted, c_loc(weighted), shape(weighted))
    if (present(at_helicity)) call attach(results%at_helicity, c_loc(at_helicity), shape(at_helicity))
    if (present(helicity)) call attach(results%helicity, c_loc(helicity), shape(helicity))
    if (present(colour)) call attach(results%colour, c_loc(colour), shape(colour))
    if (present(diagram)) call attach(results%diagram, c_loc(diagram), shape(diagram))
    if (present(shares)) call attach(results%shares%data, c_loc(shares), shape(shares), ["diagrams"])
    if (present(helicity_values)) &
      call attach(results%helicity_values%data, c_loc(helicity_values), shape(helicity_values), ["helicities"])
    if (present(amplitudes)) &
      call attach(results%amplitudes%data, c_loc(amplitudes), shape(amplitudes), ["colour-flows", "helicities  "])
    if (present(flow_values)) &
      call attach(results%flow_values%data, c_loc(flow_values), shape(flow_values), ["colour-flows"])
    if (present(sampled)) call attach(results%sampled, c_loc(sampled), shape(sampled))
    if (present(sampled_helicity)) &
      call attach(results%sampled_helicity, c_loc(sampled_helicity), shape(sampled_helicity))
    if (present(weighted_at_helicity)) &
      call attach(results%weighted_at_helicity, c_loc(weighted_at_helicity), shape(weighted_at_helicity))
    if (present(colour_at_helicity)) &
      call attach(results%colour_at_helicity, c_loc(colour_at_helicity), shape(colour_at_helicity))
    if (present(diagram_at_helicity)) &
      call attach(results%diagram_at_helicity, c_loc(diagram_at_helicity), shape(diagram_at_helicity))
    if (present(shares_at_helicity)) &
      call attach(results%shares_at_helicity%data, c_loc(shares_at_helicity), shape(shares_at_helicity), ["diagrams"])
    if (present(colour_correlated)) &
      call attach(results%colour_correlated%data, c_loc(colour_correlated), shape(colour_correlated), ["legs", "legs"])
    if (present(density)) &
      call attach(results%density%data, c_loc(density), shape(density), ["density-states", "density-states"])
    if (present(spin_correlated)) &
      call attach(results%spin_correlated%data, c_loc(spin_correlated), shape(spin_correlated), &
                  ["components", "components", "legs      "])
    if (present(polynomial)) call attach(results%polynomial%data, c_loc(polynomial), shape(polynomial), ["terms"])
    if (present(polynomial_at_helicity)) call attach(results%polynomial_at_helicity%data, &
                                                     c_loc(polynomial_at_helicity), shape(polynomial_at_helicity), ["terms"])
    if (present(d_momenta)) call attach(results%d_momenta%data, c_loc(d_momenta), shape(d_momenta), ["axes", "legs"])
    if (present(d_four_momenta)) call attach(results%d_four_momenta%data, c_loc(d_four_momenta), &
                                             shape(d_four_momenta), ["components", "legs      "])
    if (present(d_parameters)) call attach(results%d_parameters%data, c_loc(d_parameters), shape(d_parameters), ["wrt"])
    if (status == fj_ok) status = fj_evaluate(self%handle, index, events, results)

  contains

    ! `keys` name the extents before the last.
    subroutine attach(member, address, given, keys)
      type(c_ptr), intent(out) :: member
      type(c_ptr), intent(in) :: address
      integer, intent(in) :: given(:)
      character(*), intent(in), optional :: keys(:)
      integer :: k
      member = address
      if (given(size(given)) /= n) status = fj_wrong_shape
      do k = 1, size(given) - 1
        call require_extent(self, index, keys(k), given(k), status)
      end do
    end subroutine
  end subroutine

  ! values(events, points), for points(names, points).
  subroutine scan_points(self, names, points, momenta, values, status, alpha_s, subprocess)
    class(feynjit_process), intent(in) :: self
    character(*), intent(in) :: names(:)
    real(c_double), intent(in), contiguous, target :: points(:, :), momenta(:, :, :)
    real(c_double), intent(out), contiguous, target :: values(:, :)
    integer, intent(out) :: status
    real(c_double), intent(in), optional, contiguous, target :: alpha_s(:)
    integer, intent(in), optional :: subprocess
    character(len=len(names) + 1, kind=c_char), target :: texts(size(names))
    type(c_ptr), target :: pointers(size(names))
    type(fj_events) :: events
    type(fj_results) :: results
    type(fj_points) :: request
    integer :: index, k
    call choose(self, subprocess, index, status)
    call describe(shape(momenta), events, results, status)
    if (size(points, 1) /= size(names) .or. size(names) == 0) status = fj_wrong_shape
    if (any(shape(values) /= [size(momenta, 3), size(points, 2)])) status = fj_wrong_shape
    if (present(alpha_s)) then
      if (size(alpha_s) /= size(momenta, 3)) status = fj_wrong_shape
    end if
    if (status /= fj_ok .or. size(values) == 0) return
    do k = 1, size(names)
      texts(k) = to_c(names(k))
      pointers(k) = c_loc(texts(k))
    end do
    request = fj_points(c_sizeof(request), size(points, 2), size(names), c_loc(pointers), c_loc(points))
    events%momenta = c_loc(momenta)
    if (present(alpha_s)) events%alpha_s = c_loc(alpha_s)
    results%values = c_loc(values)
    status = fj_scan(self%handle, index, request, events, results)
  end subroutine

  ! Fills momenta(4, legs, events) with RAMBO events.
  subroutine random_events(self, momenta, alpha_s, status, seed, energy, subprocess)
    class(feynjit_process), intent(in) :: self
    real(c_double), intent(out), contiguous :: momenta(:, :, :), alpha_s(:)
    integer, intent(out) :: status
    integer, intent(in), optional :: seed, subprocess
    real(c_double), intent(in), optional :: energy
    type(fj_random) :: request
    integer :: index
    call choose(self, subprocess, index, status)
    call require_extent(self, index, "legs", size(momenta, 2), status)
    if (size(momenta, 1) /= 4 .or. size(momenta, 3) /= size(alpha_s)) status = fj_wrong_shape
    request%size = c_sizeof(request)
    request%count = size(alpha_s)
    if (present(seed)) request%seed = seed
    if (present(energy)) request%energy = energy
    if (status == fj_ok) status = fj_random_events(self%handle, index, request, momenta, alpha_s)
  end subroutine

  integer function opened(self) result(status)
    class(feynjit_process), intent(inout) :: self
    status = fj_ok
    if (.not. c_associated(self%handle)) status = fj_create(self%handle)
  end function

  subroutine choose(self, subprocess, index, status)
    class(feynjit_process), intent(in) :: self
    integer, intent(in), optional :: subprocess
    integer, intent(out) :: index, status
    status = fj_ok
    index = -1
    if (present(subprocess)) then
      index = subprocess
    else
      status = fj_find_subprocess(self%handle, c_null_ptr, index)
    end if
  end subroutine

  ! `extents` are components, legs and events.
  subroutine describe(extents, events, results, status)
    integer, intent(in) :: extents(3)
    type(fj_events), intent(inout) :: events
    type(fj_results), intent(inout) :: results
    integer, intent(inout) :: status
    if (extents(1) /= 4 .or. extents(2) == 0) status = fj_wrong_shape
    events%size = c_sizeof(events)
    events%legs = extents(2)
    events%count = extents(3)
    results%size = c_sizeof(results)
  end subroutine

  subroutine require_extent(self, index, key, extent, status)
    class(feynjit_process), intent(in) :: self
    integer, intent(in) :: index, extent
    character(*), intent(in) :: key
    integer, intent(inout) :: status
    integer(c_int64_t), allocatable :: needed(:)
    if (status == fj_ok) call self%query_integers(key, needed, status, index)
    if (status /= fj_ok) return
    if (needed(1) /= extent) status = fj_wrong_shape
  end subroutine

  pure function to_c(text)
    character(*), intent(in) :: text
    character(len=len_trim(text) + 1, kind=c_char) :: to_c
    to_c = trim(text)//c_null_char
  end function

  subroutine from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    if (size(letters) > 0) text = transfer(letters, text)
  end subroutine

end module
