package org.splicesig.cli.flow;

import com.google.common.net.HostAndPort;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.stream.Collectors;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.schemes.flow.Chaining;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of the flow commands' options. */
final class FlowConverters {
  private FlowConverters() {}

  /** Refuses an option that would have no effect. */
  static void requireGroup(InetSocketAddress address, String option) {
    if (!address.getAddress().isMulticastAddress()) {
      throw new CommandException(option + " goes only with a multicast group");
    }
  }

  /** {@code HOST:PORT}, with an IPv6 address in brackets. A name is resolved here, once. */
  static final class Address implements ITypeConverter<InetSocketAddress> {
    @Override
    public InetSocketAddress convert(String value) {
      HostAndPort parts;
      try {
        parts = HostAndPort.fromString(value).requireBracketsForIPv6();
      } catch (IllegalArgumentException e) {
        throw notAnAddress(value);
      }
      if (!parts.hasPort() || parts.getHost().isEmpty()) {
        throw notAnAddress(value);
      }
      var address = new InetSocketAddress(parts.getHost(), parts.getPort());
      if (address.isUnresolved()) {
        throw new TypeConversionException("'" + parts.getHost() + "' is not a known host");
      }
      return address;
    }

    private static TypeConversionException notAnAddress(String value) {
      return new TypeConversionException(
          "'" + value + "' is not HOST:PORT, such as 127.0.0.1:4000 or [::1]:4000");
    }
  }

  /** A network interface, by its name. */
  static final class Interface implements ITypeConverter<NetworkInterface> {
    @Override
    public NetworkInterface convert(String value) throws SocketException {
      NetworkInterface found = NetworkInterface.getByName(value);
      if (found == null) {
        String names =
            NetworkInterface.networkInterfaces()
                .map(NetworkInterface::getName)
                .sorted()
                .collect(Collectors.joining(", "));
        throw new TypeConversionException("'" + value + "' is not one of the interfaces " + names);
      }
      return found;
    }
  }

  /** A degree, or {@code star}. */
  static final class Degree implements ITypeConverter<Chaining> {
    @Override
    public Chaining convert(String value) throws Exception {
      return Converters.parsing(Chaining::parse).convert(value);
    }
  }

  /** A number above 0, which may have a fraction. */
  static final class Amount implements ITypeConverter<Double> {
    @Override
    public Double convert(String value) {
      double amount = value.matches("[0-9]*\\.?[0-9]+") ? Double.parseDouble(value) : 0;
      if (amount < 0.001) {
        throw new TypeConversionException(
            "'" + value + "' is not a number from 0.001 up, such as 10 or 0.5");
      }
      return amount;
    }
  }

  /** Seconds, which may have a fraction. */
  static final class Seconds implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String value) {
      return Duration.ofNanos((long) (new Amount().convert(value) * 1e9));
    }
  }
}
