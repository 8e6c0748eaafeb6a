module ticketshop

go 1.25
